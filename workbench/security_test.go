package workbench_test

import (
	"io"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/thicket/thicket/workbench"
	"github.com/thicket/thicket/workbench/internal/editor"
	"github.com/thicket/thicket/workbench/internal/server"
)

func symlink(t *testing.T, target, link string) {
	if err := os.Symlink(target, link); err != nil {
		t.Skipf("this system makes no symbolic links: %v", err)
	}
}

func TestItListensOnLoopbackAndServesItsOwnAssets(t *testing.T) {
	b := open(t, workbench.Config{Dir: t.TempDir()})
	get := func(address string) (http.Header, string) {
		response, err := http.Get(address)
		require.NoError(t, err)
		body, err := io.ReadAll(response.Body)
		require.NoError(t, err)
		require.NoError(t, response.Body.Close())
		require.Equal(t, http.StatusOK, response.StatusCode, address)
		return response.Header, string(body)
	}
	for _, address := range []string{"", ":0"} {
		printed, err := b.bench.Listen(address)
		require.NoError(t, err)
		page, err := url.Parse(printed)
		require.NoError(t, err)
		require.Equal(t, "127.0.0.1", page.Hostname())
		assert.Equal(t, b.bench.Token(), page.Query().Get("token"))

		header, html := get(printed)
		assert.Contains(t, header.Get("Content-Security-Policy"), "default-src 'self'")
		links := regexp.MustCompile(`(?:src|href)="(.*?)"`).FindAllStringSubmatch(html, -1)
		require.NotEmpty(t, links)
		for _, link := range links {
			require.True(t, strings.HasPrefix(link[1], "./"), link[1])
			get("http://" + page.Host + link[1][1:])
		}
	}
}

func TestEveryMethodNeedsTheToken(t *testing.T) {
	dir := t.TempDir()
	b, other := open(t, workbench.Config{Dir: dir}), open(t, workbench.Config{Dir: dir})
	assert.GreaterOrEqual(t, len(b.bench.Token()), 26)
	for _, method := range []string{"workspace", "open", "parse", "check", "save", "step", "project/list", "project/check", "project/save", "live/poll", "live/pause", "unknown"} {
		for _, authorization := range []string{"", "Bearer ", "Bearer " + other.bench.Token(), "Bearer " + b.bench.Token()[1:]} {
			r := b.request(method, draft(newFile(t, "new.bt.yaml", sentry)))
			r.Header.Set("Authorization", authorization)
			assert.Equal(t, http.StatusUnauthorized, b.send(r).Code, "%s with %q", method, authorization)
		}
	}
	assert.NoFileExists(t, filepath.Join(dir, "new.bt.yaml"))
	page := b.send(httptest.NewRequest(http.MethodGet, "http://localhost/", nil))
	assert.Equal(t, http.StatusOK, page.Code)
	assert.NotContains(t, page.Body.String(), b.bench.Token())
}

func TestForeignHostsAndOriginsAreRefused(t *testing.T) {
	b := open(t, workbench.Config{Dir: t.TempDir(), Hosts: []string{"devkit.test"}})
	for _, c := range []struct {
		host, origin string
		want         int
	}{
		{"127.0.0.1:7000", "", http.StatusOK},
		{"localhost:7000", "http://localhost:7000", http.StatusOK},
		{"[::1]:7000", "http://[::1]:7000", http.StatusOK},
		{"DevKit.test", "https://devkit.test", http.StatusOK},
		{"other.test:7000", "", http.StatusForbidden},
		{"other.test:7000", "http://other.test:7000", http.StatusForbidden},
		{"localhost.other.test", "", http.StatusForbidden},
		{"192.0.2.1:7000", "", http.StatusForbidden},
		{"", "", http.StatusForbidden},
		{"localhost:7000", "http://other.test", http.StatusForbidden},
		{"localhost:7000", "http://localhost:7001", http.StatusForbidden},
		{"localhost:7000", "null", http.StatusForbidden},
	} {
		for _, r := range []*http.Request{b.request("workspace", nil), httptest.NewRequest(http.MethodGet, "/", nil)} {
			r.Host = c.host
			if r.Header.Del("Origin"); c.origin != "" {
				r.Header.Set("Origin", c.origin)
			}
			assert.Equal(t, c.want, b.send(r).Code, "%+v for %s", c, r.URL.Path)
		}
	}
}

func TestPathsCannotLeaveTheFolder(t *testing.T) {
	const outsider = "root: {action: Outsider}\n"
	top := folderWith(t, map[string]string{
		"out/secret.bt.yaml": outsider, "in/.hidden/secret.bt.yaml": outsider, "in/settings.yaml": "name: Outsider\n",
	})
	dir, secret := filepath.Join(top, "in"), filepath.Join(top, "out", "secret.bt.yaml")
	symlink(t, secret, filepath.Join(dir, "absolute.bt.yaml"))
	symlink(t, filepath.FromSlash("../out/secret.bt.yaml"), filepath.Join(dir, "relative.bt.yaml"))
	symlink(t, filepath.FromSlash("../out/new.bt.yaml"), filepath.Join(dir, "dangling.bt.yaml"))
	symlink(t, filepath.FromSlash("../out"), filepath.Join(dir, "door"))
	b := open(t, workbench.Config{Dir: dir})
	revision := open(t, workbench.Config{Dir: filepath.Dir(secret)}).openFile("secret.bt.yaml").Revision

	for _, path := range []string{
		"../out/secret.bt.yaml", "../out/new.bt.yaml", `..\out\secret.bt.yaml`, secret, "a/../../out/secret.bt.yaml",
		"absolute.bt.yaml", "relative.bt.yaml", "dangling.bt.yaml", "door/secret.bt.yaml", "door/new.bt.yaml",
		"door/deeper/new.bt.yaml", ".hidden/secret.bt.yaml", "settings.yaml", "script.sh", "",
	} {
		assert.Equal(t, http.StatusUnprocessableEntity, b.try("open", object{"path": path}).Code, path)
		file := newFile(t, path, sentry)
		for _, file.Revision = range []string{"", revision} {
			assert.Equal(t, http.StatusUnprocessableEntity, b.try("save", draft(file)).Code, path)
			assert.Equal(t, http.StatusUnprocessableEntity, b.try("project/save", changes(removal(file))).Code, path)
		}
	}
	for _, include := range []string{"../out/secret.bt.yaml", "relative.bt.yaml", "door/secret.bt.yaml"} {
		file := newFile(t, "new.bt.yaml", "include: ["+include+"]\nroot: {subtree: secret}\n")
		checked := decode[editor.Checked](t, b.try("check", draft(file)))
		require.NotEmpty(t, checked.Problems, include)
		assert.Contains(t, checked.Problems[0].Message, "cannot include")
	}
	assert.NotContains(t, b.try("workspace", nil).Body.String(), "Outsider")

	entries, err := os.ReadDir(filepath.Dir(secret))
	require.NoError(t, err)
	assert.Len(t, entries, 1)
	assert.Equal(t, outsider, contents(t, secret, ""))
}

func TestLinksReachNoHiddenFileAndNoneWithoutATree(t *testing.T) {
	const secret = "Password: swordfish\n"
	files := map[string]string{".env": secret, ".git/hooks/x.bt.yaml": secret, "notes.txt": secret}
	dir := folderWith(t, files)
	for link, target := range map[string]string{
		"env.bt.yaml": ".env", "twice.bt.yaml": "env.bt.yaml", "hooks": ".git/hooks", "up.bt.yaml": "hooks/../../.env",
		"dangling.bt.yaml": ".new", "notes.bt.yaml": "notes.txt", "loop.bt.yaml": "loop.bt.yaml",
	} {
		symlink(t, filepath.FromSlash(target), filepath.Join(dir, link))
	}
	b := open(t, workbench.Config{Dir: dir})
	revision := open(t, workbench.Config{Dir: filepath.Join(dir, ".git", "hooks")}).openFile("x.bt.yaml").Revision

	for _, path := range []string{
		"env.bt.yaml", "twice.bt.yaml", "hooks/x.bt.yaml", "hooks/new.bt.yaml", "up.bt.yaml", "dangling.bt.yaml", "notes.bt.yaml", "loop.bt.yaml",
	} {
		assert.Equal(t, http.StatusUnprocessableEntity, b.try("open", object{"path": path}).Code, path)
		file := newFile(t, path, sentry)
		for _, file.Revision = range []string{"", revision} {
			assert.Equal(t, http.StatusUnprocessableEntity, b.try("save", draft(file)).Code, path)
		}
	}
	for _, include := range []string{".env", "env.bt.yaml", "hooks/x.bt.yaml"} {
		answer := b.try("check", draft(newFile(t, "new.bt.yaml", "include: ["+include+"]\nroot: {wait: 1s}\n"))).Body.String()
		assert.Contains(t, answer, "cannot include", include)
		assert.NotContains(t, answer, "Password", include)
	}
	for name := range files {
		assert.Equal(t, secret, contents(t, dir, name))
	}
	assert.NoFileExists(t, filepath.Join(dir, ".new"))
	assert.NoFileExists(t, filepath.Join(dir, ".git", "hooks", "new.bt.yaml"))
}

func TestAnIncludeBringsNoOtherFileInReach(t *testing.T) {
	others := map[string]string{"settings.yaml": "name: Outsider\n", "main.go": "var tree = node{root: &leaf}\n"}
	dir := folderWith(t, others)
	b := open(t, workbench.Config{Dir: dir})
	includer := newFile(t, "a.bt.yaml", "include: [settings.yaml, main.go]\nroot: {wait: 1s}\n")
	require.Equal(t, http.StatusOK, b.try("save", draft(includer)).Code)
	assert.Len(t, decode[listing](t, b.try("workspace", nil)).Files, 1)
	for path := range others {
		assert.Equal(t, http.StatusUnprocessableEntity, b.try("open", object{"path": path}).Code, path)
		assert.Contains(t, b.try("project/save", changes(object{"path": path, "removed": true})).Body.String(), "not a tree file")
	}
}

func TestRequestsAreLimitedAndChecked(t *testing.T) {
	b := open(t, workbench.Config{Dir: t.TempDir()})
	for body, want := range map[string]int{
		strings.Repeat(" ", server.MaxRequestSize) + "{}": http.StatusRequestEntityTooLarge,
		`{"path": 3}`:                http.StatusBadRequest,
		strings.Repeat("[", 100_000): http.StatusBadRequest,
		`{"path": "a.bt.yaml", "base": "a: b", "documents": [{"origin": 99, "fields": [{"origin": -1}], "root": {"origin": 2, "children": [null]}}]}`: http.StatusOK,
	} {
		r := b.request("check", nil)
		r.Body = io.NopCloser(strings.NewReader(body))
		assert.Equal(t, want, b.send(r).Code, "%.40s", body)
	}
}

func TestItWorksUnderAPrefixOfTheGamesServer(t *testing.T) {
	b := open(t, workbench.Config{Dir: t.TempDir()})
	for _, prefix := range []string{"/debug/ai", "/debug/ai/"} {
		call := b.request("workspace", nil)
		call.URL.Path = "/debug/ai/api/workspace"
		for _, r := range []*http.Request{
			call,
			httptest.NewRequest(http.MethodGet, "http://localhost/debug/ai/", nil),
			httptest.NewRequest(http.MethodGet, "http://localhost/debug/ai/app.js", nil),
		} {
			w := httptest.NewRecorder()
			http.StripPrefix(prefix, b.bench).ServeHTTP(w, r)
			assert.Equal(t, http.StatusOK, w.Code, r.URL.Path)
		}
	}
}

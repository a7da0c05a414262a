package workbench_test

import (
	"crypto/hmac"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/thicket/thicket/workbench"
)

// homeVariables say where each system has the user's cache.
var homeVariables = []string{"XDG_CACHE_HOME", "HOME", "LocalAppData"}

// TestMain keeps the tests' keys out of the user's own cache.
func TestMain(m *testing.M) {
	home, err := os.MkdirTemp("", "thicket-home-")
	for _, name := range homeVariables {
		if err == nil {
			err = os.Setenv(name, home)
		}
	}
	if err != nil {
		panic(err)
	}
	m.Run()
	_ = os.RemoveAll(home)
}

func becomeAnotherUser(t *testing.T) {
	home := t.TempDir()
	for _, name := range homeVariables {
		t.Setenv(name, home)
	}
}

// run is a workbench that listens.
type run struct {
	browser
	host string
}

func listen(t *testing.T, dir, address string) run {
	b := open(t, workbench.Config{Dir: dir})
	printed, err := b.bench.Listen(address)
	require.NoError(t, err)
	page, err := url.Parse(printed)
	require.NoError(t, err)
	return run{browser: b, host: page.Host}
}

// pair asks for the page's key. A refusal has the challenge instead.
func (r run) pair(token string) (key, challenge string) {
	request, err := http.NewRequest(http.MethodPost, "http://"+r.host+"/api/pair", strings.NewReader("{}"))
	require.NoError(r.t, err)
	request.Header.Set("Authorization", "Bearer "+token)
	request.Close = true
	response, err := http.DefaultClient.Do(request)
	require.NoError(r.t, err)
	body, err := io.ReadAll(response.Body)
	require.NoError(r.t, err)
	require.NoError(r.t, response.Body.Close())
	if response.StatusCode == http.StatusOK {
		return strings.Trim(string(body), `"`), ""
	}
	_, err = fmt.Sscanf(response.Header.Get("WWW-Authenticate"), "Bearer challenge=%q", &challenge)
	require.NoError(r.t, err)
	return "", challenge
}

// answer works out the run's token as a page with the key does.
func (r run) answer(key string) string {
	_, challenge := r.pair("")
	mac := hmac.New(sha256.New, []byte(key))
	mac.Write([]byte(challenge))
	return hex.EncodeToString(mac.Sum(nil))
}

func (r run) admits(token string) bool {
	key, _ := r.pair(token)
	return key != ""
}

func TestAPageOutlivesItsRunButATokenDoesNot(t *testing.T) {
	becomeAnotherUser(t)
	dir := t.TempDir()
	first := listen(t, dir, "")
	key, _ := first.pair(first.bench.Token())
	overheard := []string{first.bench.Token(), first.answer(key)}
	beside := listen(t, dir, "")
	assert.False(t, beside.admits(beside.answer(key)), "the key holds for one address")
	require.NoError(t, first.bench.Close())

	second := listen(t, dir, "")
	require.Equal(t, first.host, second.host)
	assert.True(t, second.admits(second.answer(key)))
	for _, token := range append(overheard, key, second.answer("")) {
		assert.False(t, second.admits(token))
	}
	require.NoError(t, second.bench.Close())

	cache, err := os.UserCacheDir()
	require.NoError(t, err)
	secret, err := os.Stat(filepath.Join(cache, "thicket", "workbench.key"))
	require.NoError(t, err)
	if runtime.GOOS != "windows" {
		assert.Equal(t, os.FileMode(0o600), secret.Mode())
	}

	otherProject := listen(t, t.TempDir(), first.host)
	assert.False(t, otherProject.admits(otherProject.answer(key)))
	require.NoError(t, otherProject.bench.Close())

	becomeAnotherUser(t)
	otherUser := listen(t, dir, first.host)
	assert.False(t, otherUser.admits(otherUser.answer(key)))
}

package workbench_test

import (
	"bytes"
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/thicket/thicket/workbench"
	"github.com/thicket/thicket/workbench/internal/document"
	"github.com/thicket/thicket/workbench/internal/editor"
)

type object = map[string]any

// browser calls a workbench as its page does.
type browser struct {
	t     testing.TB
	bench *workbench.Workbench
}

func open(t testing.TB, config workbench.Config) browser {
	bench, err := workbench.New(config)
	require.NoError(t, err)
	t.Cleanup(func() { require.NoError(t, bench.Close()) })
	return browser{t, bench}
}

func (b browser) request(method string, body any) *http.Request {
	data, err := json.Marshal(body)
	require.NoError(b.t, err)
	r := httptest.NewRequest(http.MethodPost, "http://127.0.0.1:7000/api/"+method, bytes.NewReader(data))
	r.Header.Set("Authorization", "Bearer "+b.bench.Token())
	r.Header.Set("Origin", "http://127.0.0.1:7000")
	return r
}

func (b browser) send(r *http.Request) *httptest.ResponseRecorder {
	w := httptest.NewRecorder()
	b.bench.ServeHTTP(w, r)
	return w
}

func (b browser) try(method string, body any) *httptest.ResponseRecorder {
	return b.send(b.request(method, body))
}

func decode[Answer any](t testing.TB, w *httptest.ResponseRecorder) (answer Answer) {
	t.Helper()
	require.Equal(t, http.StatusOK, w.Code, w.Body.String())
	require.NoError(t, json.Unmarshal(w.Body.Bytes(), &answer))
	return answer
}

func (b browser) openFile(path string) editor.Opened {
	return decode[editor.Opened](b.t, b.try("open", object{"path": path}))
}

// draft is the request to check or to save an opened file.
func draft(f editor.Opened) object {
	return object{"path": f.SavePath, "revision": f.Revision, "base": f.Text, "documents": f.Documents}
}

// newFile is an opened file that the disk does not hold.
func newFile(t testing.TB, path, text string) editor.Opened {
	documents, err := document.Read(text)
	require.NoError(t, err)
	return editor.Opened{SavePath: path, Text: text, Documents: documents}
}

func folderWith(t testing.TB, files map[string]string) string {
	dir := t.TempDir()
	for name, text := range files {
		path := filepath.Join(dir, name)
		require.NoError(t, os.MkdirAll(filepath.Dir(path), 0o777))
		require.NoError(t, os.WriteFile(path, []byte(text), 0o666))
	}
	return dir
}

func contents(t testing.TB, dir, name string) string {
	data, err := os.ReadFile(filepath.Join(dir, name))
	require.NoError(t, err)
	return string(data)
}

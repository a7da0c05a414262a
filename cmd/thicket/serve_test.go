package main

import (
	"bufio"
	"context"
	"io"
	"net/http"
	"net/url"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestServingPrintsItsURLFirst(t *testing.T) {
	inFolder(t, map[string]string{"wolf.bt.yaml": "root: {action: Howl}\n"})
	for _, line := range []string{"serve .", "demo --serve --wolves 10"} {
		ctx, interrupt := context.WithCancel(t.Context())
		output, stdout := io.Pipe()
		status := make(chan int, 1)
		go func() {
			status <- run(ctx, strings.Fields(line), stdout, io.Discard)
			stdout.CloseWithError(nil)
		}()
		printed, err := bufio.NewReader(output).ReadString('\n')
		require.NoError(t, err)
		page, err := url.Parse(strings.TrimSpace(printed))
		require.NoError(t, err)
		require.Equal(t, "127.0.0.1", page.Hostname())

		request, err := http.NewRequest(http.MethodPost, "http://"+page.Host+"/api/workspace", strings.NewReader("{}"))
		require.NoError(t, err)
		request.Header.Set("Authorization", "Bearer "+page.Query().Get("token"))
		response, err := http.DefaultClient.Do(request)
		require.NoError(t, err)
		body, err := io.ReadAll(response.Body)
		require.NoError(t, err)
		require.NoError(t, response.Body.Close())
		assert.Contains(t, string(body), `"path":"wolf.bt.yaml"`, line)

		interrupt()
		assert.Equal(t, exitOK, <-status, line)
	}
}

func TestServeRefusesWhatItCannotUse(t *testing.T) {
	inFolder(t, map[string]string{"leaves.json": "{"})
	for line, want := range map[string]int{
		"serve missing":                exitFault,
		"serve leaves.json":            exitFault,
		"serve . --leaves leaves.json": exitFault,
		"serve . --addr 8080":          exitUsage,
	} {
		var stderr strings.Builder
		assert.Equal(t, want, run(t.Context(), strings.Fields(line), io.Discard, &stderr), line)
		assert.Contains(t, stderr.String(), line[strings.LastIndex(line, " ")+1:])
	}
}

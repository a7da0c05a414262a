package recording

import (
	"bytes"
	"compress/gzip"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/thicket/thicket/workbench/internal/picture"
)

func golden(t testing.TB) []byte {
	data, err := os.ReadFile("../../../testdata/golden/camp.btrec")
	require.NoError(t, err)
	return data
}

func fileOf(content string) []byte {
	body := (&file{packer: gzip.NewWriter(nil)}).pack([]byte(content)).packed
	return append(header(len(body)), body...)
}

func TestTheFirstVersionOpensWhole(t *testing.T) {
	r, err := Read(bytes.NewReader(golden(t)))
	require.NoError(t, err)
	require.Len(t, r.Agents, 2)
	first, second := r.Agents[0], r.Agents[1]
	assert.Equal(t, []any{"#1", false, 100, "#2", true, 81}, []any{first.Name, first.Gone, len(first.Frames), second.Name, second.Gone, len(second.Frames)})
	assert.Equal(t, "guard", r.Trees[0].Name)
	assert.Contains(t, r.Machines[0].States, picture.State{Name: "aiming", Parent: "armed", Next: "steady", Detail: "1s"})

	cursed := first.Frames[20]
	assert.Equal(t, 1.05, cursed.Seconds)
	assert.Equal(t, []picture.Fault{{Node: 9, Text: "panic: cursed", After: 4}}, cursed.Faults)
	assert.Equal(t, []picture.Score{{Node: 9, Score: "NaN"}, {Node: 12, Score: "0.25"}}, cursed.Scores)
	alarmed := second.Frames[40]
	assert.Contains(t, alarmed.Visits, picture.Visit{Node: 11, Status: "halted", Reason: "gave way to action Shout"})
	assert.Contains(t, alarmed.Facts, picture.Fact{Group: "Agent", Name: "Permit", Value: "guns"})
	assert.Equal(t, []string{"armed", "aiming"}, alarmed.Body.States)
}

func TestDamageIsNoticedOrHarmless(t *testing.T) {
	data := golden(t)
	whole, err := Read(bytes.NewReader(data))
	require.NoError(t, err)
	for at := 0; at < len(data); at += 1 + at/40 {
		_, err := Read(bytes.NewReader(data[:at]))
		require.Error(t, err, "cut at %d", at)
		if at >= len(header(0)) {
			require.ErrorContains(t, err, "bytes are missing")
		}
		flipped := slices.Clone(data)
		flipped[at] ^= 4
		// A gzip stream has a few bytes that mean nothing, such as its time.
		if r, err := Read(bytes.NewReader(flipped)); err == nil {
			require.Equal(t, whole, r, "flipped at %d", at)
		}
	}
	crashed, err := Read(bytes.NewReader(append(data, "\x1f\x8b half a stream"...)))
	require.NoError(t, err)
	assert.Equal(t, whole, crashed)
}

const oneTree = `{"tree":{"name":"t","version":"v","root":{"id":"0","kind":"action","fields":[],"children":[]}}}` + "\n"

func frameLine(rest string) string {
	return `{"agent":"#1","frame":{"version":"v","visits":[],"facts":[],` + rest + "}}\n"
}

func TestBadFilesSayWhy(t *testing.T) {
	for want, data := range map[string][]byte{
		"not a recording":                          []byte("root: {action: Nap}\n"),
		"has version 2":                            []byte("thicket recording 2 whatever\n"),
		"copied as text":                           bytes.ReplaceAll(golden(t), []byte("\n"), []byte("\r\n")),
		"holds no frames":                          fileOf(oneTree),
		"line 2 of its content: invalid":           fileOf(oneTree + "nonsense\n"),
		"is not in the file":                       fileOf(frameLine(`"number":1`)),
		"node 0 of tree":                           fileOf(`{"tree":{"name":"t"}}`),
		"frame 4 of #1: it names a node":           fileOf(oneTree + frameLine(`"number":4,"visits":[{"node":1,"status":"running"}]`)),
		"frame 5 of #1: it names a node":           fileOf(oneTree + frameLine(`"number":5,"calls":[{"call":1,"version":"v"}]`)),
		`"dozing" is no status`:                    fileOf(oneTree + frameLine(`"visits":[{"status":"dozing"}]`)),
		"it is incomplete":                         fileOf(oneTree + frameLine(`"facts":null`)),
		`machine "m" lacks a state`:                fileOf(`{"machine":{"name":"m","states":[{"name":"a","next":"b"}]}}`),
		`state "a" of machine "m" is repeated, or`: fileOf(`{"machine":{"name":"m","states":[{"name":"a","parent":"a"}]}}`),
	} {
		_, err := Read(bytes.NewReader(data))
		assert.ErrorContains(t, err, want)
	}
}

func TestAFileThatUnpacksBeyondTheLimitIsRefused(t *testing.T) {
	body := bytes.Repeat(fileOf(strings.Repeat(" ", 1<<20))[len(header(0)):], 1000)
	_, err := Read(bytes.NewReader(append(header(len(body)), body...)))
	assert.ErrorContains(t, err, "limit of 128 MiB")
}

func TestFramesThatARollbackUndidAreReplaced(t *testing.T) {
	content := oneTree + frameLine(`"number":1`) + frameLine(`"number":2`) + frameLine(`"number":3`) + frameLine(`"number":2,"seconds":9`)
	r, err := Read(bytes.NewReader(fileOf(content)))
	require.NoError(t, err)
	require.Len(t, r.Agents[0].Frames, 2)
	assert.Equal(t, 9.0, r.Agents[0].Frames[1].Seconds)
}

// FuzzRead changes the content, since nothing else gets past the checksum.
func FuzzRead(f *testing.F) {
	f.Add(oneTree + frameLine(`"number":1,"calls":[{"version":"v"}],"visits":[{"call":1,"status":"halted"}]`))
	f.Add(`{"machine":{"name":"m","states":[{"name":"a","to":["a"]}]}}` + "\n" + `{"agent":"#1","gone":true}`)
	f.Fuzz(func(t *testing.T, content string) {
		if r, err := Read(bytes.NewReader(fileOf(content))); err == nil {
			require.NotEmpty(t, r.Agents[0].Frames)
			require.NotEmpty(t, r.Trees)
		}
	})
}

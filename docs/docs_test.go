// Package docs_test keeps the manual true to the code.
package docs_test

import (
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/thicket/thicket/bake/load"
)

const root = ".."

// page is a Markdown file, split into its code blocks and its other lines.
type page struct {
	path          string
	blocks, prose []passage
}

type passage struct {
	// place is "file:line".
	place, language, text string
}

var fence = regexp.MustCompile("^\\s*```+\\s*(\\w*)")

func readPage(t *testing.T, path string) page {
	data, err := os.ReadFile(path)
	require.NoError(t, err)
	p := page{path: path}
	var open *passage
	for i, line := range slices.Collect(strings.Lines(string(data))) {
		place, marker := fmt.Sprintf("%s:%d", path, i+1), fence.FindStringSubmatch(line)
		switch {
		case marker != nil && open == nil:
			open = &passage{place: place, language: marker[1]}
		case marker != nil:
			p.blocks, open = append(p.blocks, *open), nil
		case open != nil:
			open.text += line
		default:
			p.prose = append(p.prose, passage{place: place, text: strings.TrimSpace(line)})
		}
	}
	require.Nil(t, open, "a code block is not closed")
	return p
}

// readManual returns the pages under docs, and those at the top, such as the README.
func readManual(t *testing.T) (pages []page) {
	paths, err := filepath.Glob(filepath.Join(root, "*.md"))
	require.NoError(t, err)
	require.NoError(t, filepath.WalkDir(filepath.Join(root, "docs"), func(path string, _ fs.DirEntry, err error) error {
		if filepath.Ext(path) == ".md" {
			paths = append(paths, path)
		}
		return err
	}))
	for _, path := range paths {
		pages = append(pages, readPage(t, path))
	}
	return pages
}

func blocksIn(t *testing.T, languages ...string) (blocks []passage) {
	for _, p := range readManual(t) {
		for _, block := range p.blocks {
			if slices.Contains(languages, block.language) {
				blocks = append(blocks, block)
			}
		}
	}
	require.NotEmpty(t, blocks)
	return blocks
}

func TestTreesBake(t *testing.T) {
	for _, block := range blocksIn(t, "yaml", "yml") {
		const name = "block.bt.yaml"
		result := load.Loader{Overlay: map[string][]byte{name: []byte(block.text)}}.Load(name)
		if len(result.Problems) > 0 {
			t.Errorf("%s:\n%v", block.place, result.Problems)
		}
	}
}

// squeeze keeps the lines of code, and drops blank ones and the amount of white space.
func squeeze(code string) string {
	var out strings.Builder
	for line := range strings.Lines(code) {
		if words := strings.Fields(line); len(words) > 0 {
			out.WriteString("\n" + strings.Join(words, " "))
		}
	}
	return out.String() + "\n"
}

// compiledSources returns the Go files that testing the module and its companions compiles.
func compiledSources(t *testing.T) (sources []string) {
	const files = `{{range .GoFiles}}{{$.Dir}}/{{println .}}{{end}}` +
		`{{range .TestGoFiles}}{{$.Dir}}/{{println .}}{{end}}` +
		`{{range .XTestGoFiles}}{{$.Dir}}/{{println .}}{{end}}`
	list := exec.CommandContext(t.Context(), "go", "list", "-e", "-find", "-f", files, "./...")
	list.Dir, list.Stderr = root, t.Output()
	out, err := list.Output()
	require.NoError(t, err)
	companions, err := filepath.Glob(filepath.Join(root, "test", "companions", "*.go"))
	require.NoError(t, err)
	for _, line := range slices.AppendSeq(companions, strings.Lines(string(out))) {
		data, err := os.ReadFile(strings.TrimSpace(line))
		require.NoError(t, err)
		sources = append(sources, squeeze(string(data)))
	}
	return sources
}

func TestGoIsQuotedFromCompiledFiles(t *testing.T) {
	sources := compiledSources(t)
	for _, block := range blocksIn(t, "go") {
		excerpt := squeeze(block.text)
		if !slices.ContainsFunc(sources, func(source string) bool { return strings.Contains(source, excerpt) }) {
			t.Errorf("%s: no compiled Go file has these lines:\n%s", block.place, block.text)
		}
	}
}

var (
	codeSpan   = regexp.MustCompile("`[^`]*`")
	link       = regexp.MustCompile(`\]\(([^)\s]+)[^)]*\)|(?:src|href)="([^"]+)"|^\[[^]]+\]:\s*(\S+)`)
	heading    = regexp.MustCompile(`^#+\s+(.*)`)
	notInSlugs = regexp.MustCompile(`[^\pL\pN _-]`)
)

// anchors returns the names that GitHub gives the page's headings.
func (p page) anchors() (names []string) {
	for _, line := range p.prose {
		if m := heading.FindStringSubmatch(line.text); m != nil {
			names = append(names, strings.ReplaceAll(notInSlugs.ReplaceAllString(strings.ToLower(m[1]), ""), " ", "-"))
		}
	}
	return names
}

func TestLinksResolve(t *testing.T) {
	checked := 0
	for _, p := range readManual(t) {
		for _, line := range p.prose {
			for _, m := range link.FindAllStringSubmatch(codeSpan.ReplaceAllString(line.text, ""), -1) {
				target, err := url.Parse(m[1] + m[2] + m[3])
				require.NoError(t, err, line.place)
				if target.IsAbs() {
					continue
				}
				checked++
				path := p.path
				if target.Path != "" {
					path = filepath.Join(filepath.Dir(p.path), target.Path)
				}
				if _, err := os.Stat(path); err != nil {
					t.Errorf("%s: %v", line.place, err)
				} else if target.Fragment != "" && filepath.Ext(path) == ".md" {
					assert.Contains(t, readPage(t, path).anchors(), target.Fragment, "%s: %s", line.place, target)
				}
			}
		}
	}
	assert.Positive(t, checked)
}

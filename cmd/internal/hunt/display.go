package hunt

import (
	"fmt"
	"strings"
)

// Display draws a hunt on a terminal, each picture over the one before.
type Display struct {
	// Columns and Rows are the size of the terminal.
	Columns, Rows int
	Color         bool

	history []Census
	drawn   int
}

// The least terminal that a [Display] fits in.
const (
	MinColumns = 64
	MinRows    = 14
)

// colors are indexes into the terminal's 256.
var colors = [activities]int{Idle: 65, Chasing: 214, Attacking: 197, Dying: 141}

const deerColor = 231

// Draw returns the text that shows the next picture.
func (d *Display) Draw(m *Meter) string {
	const widest, tallest, textRows = 96, 20, 11
	r, width := m.Read(), min(d.Columns-3, widest)
	d.history = append(d.history, r.Census)
	d.history = d.history[max(len(d.history)-widest, 0):]

	lines := []string{fmt.Sprintf("%d wolves, one tree   %4.1f s   %s", r.Wolves, r.Time.Seconds(), d.paint(deerColor, "● deer")), ""}
	lines = append(append(lines, d.field(m.Hunt, width, min(d.Rows-textRows, tallest))...), "")
	for doing := activities; doing > 0; doing-- {
		lines = append(lines, d.chart(doing-1, width))
	}
	lines = append(lines, "", fmt.Sprintf("%.1f ns an agent   %.2f ms a frame   %d allocations a frame",
		r.NsPerAgent(), r.Thought.Seconds()*1000, r.Allocs))

	var out strings.Builder
	if d.drawn > 0 {
		fmt.Fprintf(&out, "\r\x1b[%dA", d.drawn)
	}
	for _, line := range lines {
		out.WriteString("  " + line + "\x1b[K\n")
	}
	d.drawn = len(lines)
	return out.String()
}

func (d *Display) paint(color int, text string) string {
	if !d.Color {
		return text
	}
	return fmt.Sprintf("\x1b[38;5;%dm%s\x1b[0m", color, text)
}

// field shows in each cell what most of its wolves do, and how many they are.
func (d *Display) field(h *Hunt, columns, rows int) (lines []string) {
	cellOf := func(p Position) int {
		return min(int(p.Y/Height*float64(rows)), rows-1)*columns + min(int(p.X/Width*float64(columns)), columns-1)
	}
	wolves, deer, total := make([]Census, columns*rows), make([]int, columns*rows), 0
	for wolf := range h.Wolves {
		wolves[cellOf(wolf.Position)][wolf.Doing]++
		total++
	}
	for at := range h.Deer {
		deer[cellOf(at)]++
	}
	shades := []string{" ", "·", "∙", ":", "*", "#"}
	for row := range rows {
		var line strings.Builder
		for cell := row * columns; cell < (row+1)*columns; cell++ {
			most, crowd := Idle, 0
			for doing, n := range wolves[cell] {
				if crowd += n; n > 0 && n >= wolves[cell][most] {
					most = Activity(doing)
				}
			}
			if deer[cell] > 2 {
				line.WriteString(d.paint(deerColor, "●"))
				continue
			}
			// A cell with the mean number of wolves is of the second shade.
			shade := (3*crowd*len(wolves) + total) / (2 * total)
			line.WriteString(d.paint(colors[most], shades[min(shade, len(shades)-1)]))
		}
		lines = append(lines, line.String())
	}
	return lines
}

// chart shows how many wolves do something, and how that has changed.
func (d *Display) chart(doing Activity, width int) string {
	label := fmt.Sprintf("%-6s %7d  ", doing, d.history[len(d.history)-1][doing])
	recent, peak := d.history[max(len(d.history)-(width-len(label)), 0):], 1
	for _, counts := range recent {
		peak = max(peak, counts[doing])
	}
	bars, line := []rune("▁▂▃▄▅▆▇█"), []rune(label)
	for _, counts := range recent {
		line = append(line, bars[counts[doing]*(len(bars)-1)/peak])
	}
	return d.paint(colors[doing], string(line))
}

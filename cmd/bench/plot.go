package main

import (
	"bytes"
	"fmt"
	"html"
	"strings"

	"github.com/thicket/thicket/test/workload"
)

// The picture is rows of panels. A panel is groups of bars on one scale.
const (
	plotWidth, margin, labelWidth  = 1000.0, 20.0, 124.0
	panelGap, barsHeight, headroom = 14.0, 62.0, 34.0
	rowHeight                      = barsHeight + headroom + 30
	widestBar                      = 24.0

	ink, faint, paper = "#24292f", "#57606a", "#f6f8fa"
)

// looks says how an engine is drawn. Thicket's have color, and the others do not.
var looks = []struct{ engine, label, color string }{
	{engine: "compiled", label: "Thicket, compiled", color: "#e16f24"},
	{engine: "each", label: "interpreted", color: "#0969da"},
	{engine: "compiled-together", label: "compiled, with workers", color: "#2da44e"},
	{engine: "hand", label: "hand-written Go", color: "#24292f"},
	{engine: goBehaviortree, label: "go-behaviortree", color: "#8c959f"},
	{engine: "query", label: "bare query", color: "#a989d6"},
}

var captions = map[string][2]string{
	"squads": {"4 trees, a table", "for each 8 agents"},
	"kinds":  {"8 trees in", "32 archetypes"},
	"mixed":  {"64 trees in each", "of 16 archetypes"},
	"solo":   {"1 tree in", "1 archetype"},
}

var treeTitles = map[string]string{"soldier": "soldier: a realistic tree", "wolf": "wolf: 11 nodes", "deep": "deep: 211 nodes"}

type group struct {
	label string
	bars  []workload.Setup
}

// groupOf shows Thicket beside the others.
func groupOf(label string, in world) group {
	return group{label: label, bars: in.runs("compiled", "each", "hand", goBehaviortree)}
}

type canvas struct {
	bytes.Buffer
	all results
}

// plot draws the grid, and under it the large worlds, as SVG.
func plot(all results, s sizes) []byte {
	c := &canvas{all: all}
	c.text(margin, 32, `font-size="17" font-weight="bold"`, "Nanoseconds for each agent and frame")
	c.text(plotWidth-margin, 32, `text-anchor="end" fill="`+faint+`"`, "Lower is better. Each panel has its own scale.")
	c.legend(58)
	bottom := c.grid(92, s)
	bottom = c.largeWorlds(bottom+22, s)
	return fmt.Appendf(nil, `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 %g %g" width="%[1]g" height="%[2]g" font-family="Helvetica, Arial, sans-serif" font-size="12" fill="%[3]s">
<rect width="100%%" height="100%%" rx="6" fill="#fff"/>
%s</svg>
`, plotWidth, bottom+margin/2, ink, c.Bytes())
}

func (c *canvas) legend(y float64) {
	const letterWidth = 6
	x := margin
	for _, look := range looks {
		c.box(x, y-10, 12, 12, look.color)
		c.text(x+17, y, "", look.label)
		x += 42 + letterWidth*float64(len(look.label))
	}
}

// grid draws a row for each shape and a column for each tree, and returns where it ends.
func (c *canvas) grid(y float64, s sizes) float64 {
	width := (plotWidth - 2*margin - labelWidth + panelGap) / float64(len(gridWorkloads))
	left := func(column int) float64 { return margin + labelWidth + width*float64(column) }
	for column, name := range gridWorkloads {
		c.text(left(column), y, `font-weight="bold"`, treeTitles[name])
	}
	y += 8
	for _, shape := range gridShapes {
		c.text(margin, y+36, `font-weight="bold"`, shape)
		for line, caption := range captions[shape] {
			c.text(margin, y+52+15*float64(line), `fill="`+faint+`"`, caption)
		}
		for column, name := range gridWorkloads {
			var groups []group
			for _, agents := range s.grid {
				groups = append(groups, groupOf(grouped(agents)+" agents", cell(name, shape, agents)))
			}
			c.panel(left(column), y, width-panelGap, groups)
		}
		y += rowHeight
	}
	return y
}

func (c *canvas) largeWorlds(y float64, s sizes) float64 {
	var crowd []group
	for _, name := range gridWorkloads {
		crowd = append(crowd, groupOf(name, s.crowdOf(name)))
	}
	steady, dying := s.squads()
	x := margin
	for _, p := range []struct {
		title  string
		share  float64
		groups []group
	}{
		{title: grouped(s.crowd) + " agents, solo", share: 0.42, groups: crowd},
		{title: grouped(s.huge()) + " agents", share: 0.16, groups: []group{{label: "99% asleep", bars: s.asleep().runs("compiled", "query")}}},
		{title: grouped(s.huge()) + " agents, deep", share: 0.21, groups: []group{
			{label: "1 worker", bars: s.onWorkers(1).runs("compiled-together")},
			{label: "2 workers", bars: s.onWorkers(2).runs("compiled-together")},
		}},
		{title: grouped(s.tenth()) + " squads, wolf", share: 0.21, groups: []group{
			{label: "steady", bars: steady.runs("compiled", "hand")},
			{label: "one dies", bars: dying.runs("compiled", "hand")},
		}},
	} {
		width := p.share * (plotWidth - 2*margin + panelGap)
		c.text(x, y, `font-weight="bold"`, p.title)
		c.panel(x, y+8, width-panelGap, p.groups)
		x += width
	}
	return y + 8 + rowHeight
}

func (c *canvas) panel(x, y, width float64, groups []group) {
	slowest := 0.0
	for _, g := range groups {
		for _, bar := range g.bars {
			slowest = max(slowest, c.all.time(bar))
		}
	}
	c.box(x, y, width, rowHeight-8, paper)
	base, slot := y+headroom+barsHeight, width/float64(len(groups))
	for i, g := range groups {
		middle, count := x+slot*(float64(i)+0.5), float64(len(g.bars))
		step := min((slot-8)/count, widestBar)
		for j, bar := range g.bars {
			ns, left := c.all.time(bar), middle+step*(float64(j)-count/2)
			height := max(barsHeight*ns/slowest, 1)
			c.box(left+1, base-height, step-2, height, colorOf(bar.Engine))
			c.value(left+step/2, base-height-3, step, figure(ns))
		}
		c.text(middle, base+15, `text-anchor="middle" font-size="11" fill="`+faint+`"`, g.label)
	}
}

// value writes a bar's figure over it, on its side if it is wider than the bar.
func (c *canvas) value(x, y, room float64, text string) {
	const digitWidth, halfHeight = 6.2, 3.5
	if digitWidth*float64(len(strings.ReplaceAll(text, ".", ""))) <= room {
		c.text(x, y, `font-size="9.5" text-anchor="middle"`, text)
		return
	}
	c.text(x, y+halfHeight, fmt.Sprintf(`font-size="9.5" transform="rotate(-90 %.1f %.1f)"`, x, y), text)
}

func colorOf(engine string) string {
	for _, look := range looks {
		if look.engine == engine {
			return look.color
		}
	}
	return ink
}

func (c *canvas) box(x, y, width, height float64, color string) {
	fmt.Fprintf(c, `<rect x="%.1f" y="%.1f" width="%.1f" height="%.1f" fill="%s"/>`+"\n", x, y, width, height, color)
}

func (c *canvas) text(x, y float64, attributes, text string) {
	fmt.Fprintf(c, `<text x="%.1f" y="%.1f" %s>%s</text>`+"\n", x, y, attributes, html.EscapeString(text))
}

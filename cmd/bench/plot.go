package main

import (
	"bytes"
	"cmp"
	"fmt"
	"math"
	"slices"
)

// The picture's size, and the edges of its plotting area.
const (
	plotWidth, plotHeight    = 760, 400
	left, right, top, bottom = 56.0, 590.0, 52.0, 346.0
)

// series says how an engine is drawn. Thicket's have color, and the others do not.
var series = map[string]struct{ label, color, dashes string }{
	goBehaviortree: {"go-behaviortree", "#6e7781", "2 4"},
	"hand":         {"hand-written", "#24292f", "7 4"},
	"each":         {"Thicket, each", "#bc4c00", "none"},
	"batch":        {"Thicket, batch", "#0969da", "none"},
	"expr":         {"Thicket, expr", "#1a7f37", "none"},
}

// plot draws the time for each agent against the number of agents, as SVG.
func plot(all results, s sizes) []byte {
	counts, slowest := s.scaled(), 0.0
	for _, agents := range counts {
		for _, setup := range runs("wolf", agents, plotEngines...) {
			slowest = max(slowest, all.time(setup))
		}
	}
	step := gridStep(slowest)
	ceiling := step * math.Ceil(slowest/step)
	x := func(agents int) float64 {
		return left + (right-left)*math.Log(float64(agents)/fewest)/math.Log(float64(s.large)/fewest)
	}
	y := func(ns float64) float64 { return bottom - (bottom-top)*ns/ceiling }

	var svg bytes.Buffer
	text := func(x, y float64, anchor, color, text string) {
		fmt.Fprintf(&svg, `<text x="%.1f" y="%.1f" text-anchor="%s" fill="%s">%s</text>`+"\n", x, y, anchor, color, text)
	}
	const ink, faint = "#24292f", "#57606a"
	fmt.Fprintf(&svg, `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 %d %d" width="%[1]d" font-family="sans-serif" font-size="13">`+"\n", plotWidth, plotHeight)
	svg.WriteString(`<rect width="100%" height="100%" rx="6" fill="#fff"/>` + "\n")
	text(left-30, top-24, "start", ink, `<tspan font-weight="bold">Nanoseconds for each agent and frame</tspan>: the wolf tree, on one core`)
	for ns := 0.0; ns <= ceiling; ns += step {
		fmt.Fprintf(&svg, `<path d="M%g %.1fH%g" stroke="#d8dee4"/>`+"\n", left, y(ns), right)
		text(left-8, y(ns)+4, "end", faint, fmt.Sprint(ns))
	}
	for _, agents := range counts {
		text(x(agents), bottom+20, "middle", faint, grouped(agents))
	}
	text((left+right)/2, bottom+42, "middle", faint, "agents")

	// From the bottom up, so that a label can make way for the one below it.
	end := func(engine string) float64 { return all.time(run("wolf", engine, s.large)) }
	below := math.Inf(1)
	for _, engine := range slices.SortedFunc(slices.Values(plotEngines), func(a, b string) int { return cmp.Compare(end(a), end(b)) }) {
		look, points := series[engine], ""
		for _, agents := range counts {
			cx, cy := x(agents), y(all.time(run("wolf", engine, agents)))
			points += fmt.Sprintf(" %.1f,%.1f", cx, cy)
			fmt.Fprintf(&svg, `<circle cx="%.1f" cy="%.1f" r="3" fill="%s"/>`+"\n", cx, cy, look.color)
		}
		fmt.Fprintf(&svg, `<polyline points="%s" fill="none" stroke="%s" stroke-width="2" stroke-dasharray="%s"/>`+"\n", points[1:], look.color, look.dashes)
		below = min(y(end(engine))+4, below-16)
		text(right+12, below, "start", look.color, fmt.Sprintf("%s: %.1f", look.label, end(engine)))
	}
	svg.WriteString("</svg>\n")
	return svg.Bytes()
}

// gridStep returns a round step that reaches highest in at most seven.
func gridStep(highest float64) float64 {
	for scale := 1.0; ; scale *= 10 {
		for _, step := range []float64{scale, 2 * scale, 5 * scale} {
			if 7*step >= highest {
				return step
			}
		}
	}
}

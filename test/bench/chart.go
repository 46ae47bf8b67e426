package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"html"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// lastResults returns none for a part that has not run.
func lastResults(part string) (results []*result) {
	if text, err := os.ReadFile(filepath.Join(*outDir, part+".json")); !errors.Is(err, os.ErrNotExist) {
		check(json.Unmarshal(must(text, err), &results))
	}
	return results
}

// drawChart draws the ratios of the last runs of the servers and the Pipelines, on a logarithmic scale.
func drawChart() {
	results := slices.Concat(lastResults("servers"), lastResults("pipelines"))
	if len(results) == 0 {
		return
	}
	results = slices.DeleteFunc(results, func(r *result) bool {
		return !slices.ContainsFunc(r.Sides, func(s *side) bool { return s.Name == kserveName })
	})

	const left, decade, top, step = 360, 165, 50, 22
	x := func(ratio float64) float64 { return left + decade*math.Log10(max(ratio, 1)) }
	bottom := top + step*len(results)
	var svg strings.Builder
	line := func(format string, args ...any) { fmt.Fprintf(&svg, format+"\n", args...) }
	line(`<svg xmlns="http://www.w3.org/2000/svg" width="800" height="%d" font-family="sans-serif" font-size="12">`, bottom+10)
	line(`<rect width="100%%" height="100%%" fill="white"/>`)
	line(`<text x="10" y="20" font-size="14">How many times better than the better of KServe and MLServer. A black mark is a target.</text>`)
	for _, ratio := range []float64{1, 3, 10, 30, 100, 300} {
		line(`<path d="M%.0f %dV%d" stroke="#ddd"/><text x="%.0[1]f" y="%[4]d" text-anchor="middle">%g×</text>`, x(ratio), top, bottom, top-6, ratio)
	}
	for i, r := range results {
		y, colour := top+step*i, "#2a7ab0"
		if r.ratio() < r.Target {
			colour = "#d9822b"
		}
		line(`<text x="%d" y="%d" text-anchor="end">%s</text>`, left-8, y+15, html.EscapeString(r.Work))
		line(`<rect x="%d" y="%d" width="%.0f" height="14" fill="%s"/>`, left, y+4, x(r.ratio())-left, colour)
		line(`<text x="%.0f" y="%d">%s×</text>`, x(max(r.ratio(), r.Target))+6, y+15, short(r.ratio()))
		if r.Target > 0 {
			line(`<path d="M%.0f %dv18" stroke="black" stroke-width="2"/>`, x(r.Target), y+2)
		}
	}
	line(`</svg>`)
	check(os.WriteFile(filepath.Join(*outDir, "performance.svg"), []byte(svg.String()), 0o644))
}

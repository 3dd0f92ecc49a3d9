//go:build unix

package main

import (
	"fmt"
	"math"
	"os"
	"strings"
)

const chartFile = "docs/performance.svg"

// drawChart plots the cost of a plan against instances, on two logarithmic axes.
func drawChart(m *meter, nigari, stock string) error {
	x := func(instances int) float64 { return 60 + 130*math.Log10(float64(instances)) }
	y := func(seconds float64) float64 { return 210 - 60*math.Log10(seconds*10) }

	var svg strings.Builder
	svg.WriteString(`<svg xmlns="http://www.w3.org/2000/svg" width="660" height="280" font-family="sans-serif" font-size="12">` + "\n" +
		`<rect width="660" height="280" fill="white"/>` + "\n" +
		`<text x="60" y="18">CPU seconds of a plan</text><text x="255" y="272" text-anchor="middle">instances</text>` + "\n")
	for _, seconds := range []float64{0.1, 1, 10, 100} {
		fmt.Fprintf(&svg, `<path d="M60 %.0f H450" stroke="#ddd"/><text x="52" y="%.0f" text-anchor="end">%g</text>`+"\n", y(seconds), y(seconds)+4, seconds)
	}
	for _, instances := range []int{1, 10, 100, 1000} {
		fmt.Fprintf(&svg, `<path d="M%.0f 30 V238" stroke="#ddd"/><text x="%.0[1]f" y="254" text-anchor="middle">%d</text>`+"\n", x(instances), instances)
	}
	for i, line := range []struct {
		title, style, binary string
		layers               []string
		sizes                []int
	}{
		{"stock, hand-written wrapper", `stroke="#c2410c"`, stock, []string{byHand}, []int{1, 10, 100}},
		{"stock, direct call", `stroke="#c2410c" stroke-dasharray="5 3"`, stock, nil, []int{1, 10, 100}},
		{"Nigari, inherits wrapper", `stroke="#1d4ed8"`, nigari, []string{inherits}, []int{1, 10, 100, 1000}},
		{"Nigari, direct call", `stroke="#1d4ed8" stroke-dasharray="5 3"`, nigari, nil, []int{1, 10, 100, 1000}},
	} {
		var points []string
		for _, size := range line.sizes {
			c, err := m.measure(subject{line.binary, modules("plan", size, line.layers...)})
			if err != nil {
				return err
			}
			points = append(points, fmt.Sprintf("%.0f,%.0f", x(size), y(c.seconds)))
		}
		fmt.Fprintf(&svg, `<g fill="none" stroke-width="2" %s><polyline points="%s"/><path d="M465 %d h22"/></g><text x="493" y="%d">%s</text>`+"\n",
			line.style, strings.Join(points, " "), 50+20*i, 54+20*i, line.title)
	}
	return os.WriteFile(chartFile, []byte(svg.String()+"</svg>\n"), 0o644)
}

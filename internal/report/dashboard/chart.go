package dashboard

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/org/llm-e2e-action/internal/text"
)

// Paths are drawn in a square of this size, which the style sheet stretches.
// Labels are HTML, so that they stay readable on a narrow screen.
const canvas = 1000

// A chart's line is a moving average over this many runs, once there are twice as many.
const pooledRuns = 10

// A chart shows one figure for each run, as dots and a line.
type chart struct {
	// Dots and Line are SVG paths.
	Dots, Line string
	Pooled     bool
	// Ticks label the vertical axis from the top, and Dates the other from the left.
	Ticks, Dates []string
	// Spread is set if there are more runs than Dates, which then mark the ends.
	Spread bool
	// Description says the chart in words.
	Description string
	Tips        []tip
}

// A tip is the tooltip of one run, and the vertical strip of the chart that shows it.
type tip struct {
	X, Width float64
	Text     string
}

// A point is the ratio amount/weight, left undivided so that runs can be summed. With no weight it is not drawn.
type point struct{ amount, weight float64 }

func (p point) value() float64 { return p.amount / p.weight }

// An axis starts at floor, and has two steps of a round number of units.
type axis struct {
	floor, leastStep float64
	format           func(float64) string
	// steps are round step sizes to try first, for units such as seconds that are not decimal.
	steps []float64
}

func (a axis) stepFor(highest float64) float64 {
	needed := max((highest-a.floor)/2, a.leastStep)
	magnitude := math.Pow(10, math.Floor(math.Log10(needed)))
	steps := slices.Clone(a.steps)
	for _, round := range []float64{1, 1.5, 2, 3, 4, 5, 6, 8, 10} {
		steps = append(steps, round*magnitude)
	}
	// The tolerance keeps a rounding error from choosing the next larger step.
	return steps[slices.IndexFunc(steps, func(step float64) bool { return step >= needed*0.9999 })]
}

// RetryChart is the retry rate over time.
func (l leg) RetryChart() chart {
	percent := axis{format: text.Percent, leastStep: 0.01, steps: []float64{0.01, 0.02, 0.03, 0.05}}
	c := l.chart(percent, func(r run) point { return point{float64(r.Totals.Retried), float64(r.Totals.Executed)} })
	for i, r := range l.Runs {
		width := float64(canvas) / float64(len(l.Runs))
		c.Tips = append(c.Tips, tip{float64(i) * width, width, fmt.Sprintf("%s %s: %s retried",
			r.Recorded.UTC().Format(timeLayout), shortCommit(r.Commit), outOf(r.Totals.Retried, r.Totals.Executed))})
	}
	return c
}

// AttemptsChart is the mean attempts over time.
func (l leg) AttemptsChart() chart {
	attempts := axis{floor: 1, leastStep: 0.02, format: func(v float64) string { return fmt.Sprintf("%.2f", v) }}
	return l.chart(attempts, func(r run) point { return point{float64(r.Totals.Attempts), float64(r.Totals.Executed)} })
}

// SecondsChart is the time of all attempts of a run, over time.
func (l leg) SecondsChart() chart {
	clock := axis{leastStep: 0.01, format: roundSeconds, steps: []float64{
		0.01, 0.05, 0.25, 1, 2, 5, 10, 15, 30, 60, 90, 120, 180, 300, 450, 600, 900, 1200, 1800, 3600, 7200, 10800, 18000, 36000,
	}}
	return l.chart(clock, func(r run) point { return r.total(r.Totals.Seconds) })
}

// TokensChart is the tokens of a run, over time.
func (l leg) TokensChart() chart {
	return l.chart(axis{leastStep: 10, format: compact}, func(r run) point {
		if l.watched && r.Totals.Tokens == 0 {
			return point{}
		}
		return r.total(r.Totals.Tokens)
	})
}

// total makes a point of a run's total. A run that lacks a shard is not drawn, since it would look cheaper.
func (r run) total(amount float64) point {
	if r.Partial() {
		return point{}
	}
	return point{amount, 1}
}

func (l leg) chart(vertical axis, measure func(run) point) chart {
	c := chart{Pooled: len(l.Runs) >= 2*pooledRuns, Dates: l.dates(), Description: "No complete run."}
	c.Spread = len(l.Runs) > len(c.Dates)
	var points, line []point
	var values []float64
	for _, r := range l.Runs {
		p := measure(r)
		if points = append(points, p); p.weight > 0 {
			values = append(values, p.value())
		}
		if c.Pooled {
			p = pool(latest(points, pooledRuns))
		}
		line = append(line, p)
	}
	if c.Pooled {
		clear(line[:pooledRuns-1])
	}
	if len(values) == 0 {
		return c
	}
	step := vertical.stepFor(slices.Max(values))
	for _, steps := range []float64{2, 1, 0} {
		c.Ticks = append(c.Ticks, vertical.format(vertical.floor+steps*step))
	}
	// A line of no length with round ends is a dot, however it is stretched.
	c.Dots = path(points, vertical.floor, 2*step, "M%.0f %.0fh0")
	c.Line = polyline(line, vertical.floor, 2*step)
	c.Description = fmt.Sprintf("From %s to %s over %s; %s in the latest.",
		vertical.format(slices.Min(values)), vertical.format(slices.Max(values)),
		text.Count(len(values), "run"), vertical.format(values[len(values)-1]))
	return c
}

func pool(points []point) (sum point) {
	for _, p := range points {
		sum.amount, sum.weight = sum.amount+p.amount, sum.weight+p.weight
	}
	return sum
}

// path gives each point an equal strip of the canvas, and writes its place in format.
func path(points []point, floor, span float64, format string) string {
	var d strings.Builder
	for i, p := range points {
		if p.weight > 0 {
			fmt.Fprintf(&d, format, canvas*(float64(i)+0.5)/float64(len(points)), canvas*(1-max(p.value()-floor, 0)/span))
		}
	}
	return d.String()
}

func polyline(points []point, floor, span float64) string {
	return strings.Replace(path(points, floor, span, "L%.0f %.0f"), "L", "M", 1)
}

// dates labels the first run, the middle one and the last, with the time if days do not tell them apart.
func (l leg) dates() []string {
	n := len(l.Runs)
	label := func(layout string) (dates []string) {
		for _, i := range slices.Compact([]int{0, n / 2, n - 1}) {
			dates = append(dates, l.Runs[i].Recorded.UTC().Format(layout))
		}
		return dates
	}
	if days := label("2 Jan"); len(slices.Compact(slices.Clone(days))) == len(days) {
		return days
	}
	return label("2 Jan 15:04")
}

// Sparkline is the test's pass rate over the whole history, from 0 to 1, as an SVG path.
func (t test) Sparkline() string {
	const mostPoints = 10
	points := make([]point, min(len(t.runs), mostPoints))
	for i := range points {
		record := ofTest(t.runs[i*len(t.runs)/len(points):(i+1)*len(t.runs)/len(points)], t.column).Record
		points[i] = point{float64(record.Passes), float64(record.Attempts())}
	}
	return polyline(points, 0, 1)
}

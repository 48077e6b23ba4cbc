// Package dashboard shows a history: as one HTML page that needs no network
// and no script, and in a short Markdown form for the job summary.
package dashboard

import (
	"crypto/sha256"
	_ "embed" // the template and its style sheet
	"encoding/base64"
	"fmt"
	"html/template"
	"io"
	"maps"
	"slices"
	"time"

	"github.com/org/llm-e2e-action/internal/gate"
	"github.com/org/llm-e2e-action/internal/history"
	"github.com/org/llm-e2e-action/internal/text"
)

const (
	dateLayout = "2 Jan 2006"
	timeLayout = "2 Jan 2006, 15:04"
	// Lists have a fixed length, so the page does not grow with the suite.
	mostTests = 10
)

var (
	//go:embed page.html
	pageSource string
	//go:embed page.css
	styleSheet string
)

// Write writes the page for every leg of h. The same history always gives the same bytes.
func Write(w io.Writer, h history.History) error {
	// Parsing here, not at start-up, spares every other command the cost.
	page, err := template.New("page").Funcs(functions).Parse(pageSource)
	if err != nil {
		return err
	}
	var legs []leg
	for _, name := range slices.Sorted(maps.Keys(h.Legs)) {
		if source := h.Legs[name]; len(source.Runs) > 0 {
			legs = append(legs, newLeg(name, source))
		}
	}
	// A browser hashes the style with LF line ends, whatever the checkout had.
	style := text.Clean(styleSheet)
	hash := sha256.Sum256([]byte(style))
	return page.Execute(w, map[string]any{
		"Legs": legs, "Style": template.CSS(style), "StyleHash": base64.StdEncoding.EncodeToString(hash[:]),
		"PooledRuns": pooledRuns, "TrendRuns": trendRuns,
	})
}

var functions = template.FuncMap{
	"name": name, "thousands": text.Thousands, "compact": compact,
	"outOf": outOf, "share": share, "interval": interval, "period": period,
	"commit": shortCommit, "count": text.Count, "percent": text.Percent, "seconds": text.Seconds,
	"date":  func(t time.Time) string { return t.UTC().Format(dateLayout) },
	"time":  func(t time.Time) string { return t.UTC().Format(timeLayout) },
	"width": func(fraction float64) string { return fmt.Sprintf("%.1f%%", 100*fraction) },
	"top":   func(tests []test) []test { return tests[:min(len(tests), mostTests)] },
	"bounds": func(record history.Counts) [2]float64 {
		low, high := gate.Interval(record)
		return [2]float64{low, high}
	},
	"newestFirst": func(runs []run) []run {
		runs = slices.Clone(runs)
		slices.Reverse(runs)
		return runs
	},
}

func shortCommit(commit string) string { return fmt.Sprintf("%.7s", name(commit)) }

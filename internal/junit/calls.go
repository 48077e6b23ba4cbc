package junit

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"

	"github.com/org/llm-e2e-action/internal/result"
	"github.com/org/llm-e2e-action/internal/text"
)

// A callDetail says how much a report tells of model calls. Its mode is empty if the run did not watch them.
type callDetail struct {
	mode result.ModelCalls
	// calls is the most that are shown of one attempt, and bytes the most of each of their texts.
	calls, bytes int
}

const (
	// callsBudget is about the most that the calls of all attempts add to a report.
	callsBudget = 16 << 20
	// propertyBytes is the most that a property holds of a text. The attempt's own text has more.
	propertyBytes = 256
	// mostEntries is how many of one answer's tool calls, and of its warnings, are shown.
	mostEntries = 8
)

// fittingDetail is the most detail with which the run's calls stay within callsBudget.
func fittingDetail(run result.Run) callDetail {
	for _, d := range []callDetail{{"", 20, 4096}, {"", 10, 1024}, {"", 4, 256}, {"", 1, 256}} {
		if d.mode = run.ModelCalls; d.fits(run) {
			return d
		}
	}
	return callDetail{mode: run.ModelCalls}
}

func (d callDetail) fits(run result.Run) bool {
	const markupBytes = 50
	size := 0
	add := func(name, value string) { size += markupBytes + len(name) + len(value) }
	for _, test := range run.Tests {
		for _, attempt := range test.Attempts {
			d.properties(attempt.Calls, add)
			if size += len(d.list(attempt.Calls)); size > callsBudget {
				return false
			}
		}
	}
	return true
}

// account tells of an attempt's calls, on indented lines that each start with a line break.
func (d callDetail) account(attempt result.Attempt) string {
	if len(attempt.Calls) == 0 {
		return ""
	}
	heading := "model calls: "
	if d.mode == result.Replay {
		heading = "model calls, replayed at no cost: "
	}
	return "\n    " + heading + cmp.Or(attempt.Usage().Figures(d.mode), "none that count for this test") + d.list(attempt.Calls)
}

func (d callDetail) list(calls []result.Call) string {
	var lines strings.Builder
	field := func(label, value string, limit int) {
		body := indented(text.HeadTail(value, limit))
		if strings.Count(body, "\n") == 1 {
			body = " " + strings.TrimSpace(body)
		}
		if body != "" {
			lines.WriteString("\n        " + label + ":" + strings.ReplaceAll(body, "\n", "\n        "))
		}
	}
	shown := result.Telling(calls, d.calls)
	for _, i := range shown {
		call := calls[i]
		facts := append(call.Facts(shortLine), call.Usage().Amounts(d.mode)...)
		fmt.Fprintf(&lines, "\n    call %d: %s", i+1, strings.Join(facts, "; "))
		field("leg", call.Leg, propertyBytes)
		field("asked", call.Prompt, d.bytes)
		field("said", call.Answer, d.bytes)
		tools := call.ToolCalls[:min(len(call.ToolCalls), mostEntries)]
		for _, tool := range tools {
			field("called", toolCall(tool), max(d.bytes/len(tools), propertyBytes))
		}
		if more := len(call.ToolCalls) - len(tools); more > 0 {
			lines.WriteString("\n        and " + text.Count(more, "more tool call"))
		}
		for _, check := range call.Checks[:min(len(call.Checks), mostEntries)] {
			field("warning", describeCheck(check), propertyBytes)
		}
	}
	if more := len(calls) - len(shown); more > 0 {
		lines.WriteString("\n    result.json has " + text.Count(more, "more call"))
	}
	return lines.String()
}

// properties gives add the facts of the same calls that [callDetail.list] shows.
func (d callDetail) properties(calls []result.Call, add func(name, value string)) {
	for _, i := range result.Telling(calls, d.calls) {
		call := calls[i]
		set := func(name, value string, known bool) {
			if known && value != "" {
				add(fmt.Sprintf("call.%d.%s", i+1, name), shortLine(value))
			}
		}
		set("model", call.Model, true)
		set("status", strconv.Itoa(call.Status), call.Status > 0)
		set("fault", kindName(call.Fault), call.Fault != "")
		set("healed", strconv.FormatBool(call.Healed), call.Fault != "")
		set("refused", "true", call.Refused)
		set("shared", "true", call.Shared)
		set("finish", call.Finish, true)
		set("prompt", call.Prompt, true)
		set("answer", call.Answer, true)
		for j, tool := range call.ToolCalls[:min(len(call.ToolCalls), mostEntries)] {
			set(fmt.Sprint("tool.", j+1), toolCall(tool), true)
		}
		for j, check := range call.Checks[:min(len(call.Checks), mostEntries)] {
			set(fmt.Sprintf("check.%d.warning", j+1), describeCheck(check), true)
		}
	}
}

func shortLine(s string) string { return text.Line(s, propertyBytes) }

func toolCall(tool result.ToolCall) string { return tool.Name + "(" + tool.Arguments + ")" }

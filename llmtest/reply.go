package llmtest

import (
	"fmt"
	"reflect"
	"time"

	"github.com/org/llm-e2e-action/internal/validate"
)

// A Reply is what checks run on: text of any string type, an [Answer], or an
// [Execution], whose text is its last message.
type Reply interface{ ~string | Answer | Execution }

// An Answer is a reply with more than text, for [CallsTool] and [MaxDuration].
type Answer struct {
	Text      string
	ToolCalls []ToolCall
	// Duration is how long the answer took; zero if it was not measured.
	Duration time.Duration
}

// A ToolCall is a model's request to run a tool.
type ToolCall struct {
	Name string
	// Arguments is JSON.
	Arguments string
}

// An Execution is one run of an agent.
type Execution struct {
	// Phase is read by its words, in any case and with any prefix: COMPLETED and PhaseSucceeded are success,
	// EXECUTION_FAILED and canceled are failure, and any phase that is not known as an end is still running.
	Phase    string
	Messages []string
}

// NewExecution describes an execution of the caller's own type. Phase is printed as by fmt.Sprint, so a number needs a
// String method. Content gives a message's text.
func NewExecution[M any](phase any, messages []M, content func(M) string) Execution {
	execution := Execution{Phase: fmt.Sprint(phase)}
	for _, message := range messages {
		execution.Messages = append(execution.Messages, content(message))
	}
	return execution
}

// LastMessage is the execution's answer, or empty if it has said nothing.
func (e Execution) LastMessage() string { return validate.Execution(e).LastMessage() }

// AllMessages is every message as one text, with a blank line between them.
func (e Execution) AllMessages() string { return validate.Execution(e).AllMessages() }

// A subject is any reply, in the one form that checks take.
type subject struct {
	Answer
	execution *Execution
}

func subjectOf[R Reply](reply R) subject {
	switch reply := any(reply).(type) {
	case Answer:
		return subject{Answer: reply}
	case Execution:
		return subject{Answer{Text: reply.LastMessage()}, &reply}
	}
	// Not fmt.Sprint: a named string type may have a String method.
	return subject{Answer: Answer{Text: reflect.ValueOf(reply).String()}}
}

func (s subject) answer() validate.Answer {
	answer := validate.Answer{Text: s.Text, Duration: s.Duration}
	for _, call := range s.ToolCalls {
		answer.ToolCalls = append(answer.ToolCalls, validate.ToolCall(call))
	}
	return answer
}

// transcript is what a reader of the report is shown.
func (s subject) transcript() string {
	transcript := s.Text
	for _, call := range s.ToolCalls {
		if transcript != "" {
			transcript += "\n"
		}
		transcript += "[tool call] " + call.Name + " " + call.Arguments
	}
	return transcript
}

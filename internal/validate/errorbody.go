package validate

import (
	"encoding/json"
	"slices"
	"strings"

	"github.com/org/llm-e2e-action/internal/text/lazy"
)

var (
	errorPage = lazy.Compile(`(?is)<(?:title|h1)>\s*([^<]*\b(?:[45]\d\d:? (?:` + statusReasons +
		`)|error [45]\d\d|\| 5\d\d: )[^<]*|(?:` + statusReasons + `|error))<|` +
		`^(?:<\?xml[^>]*>\s*)?<Error>\s*<Code>([^<]+)<`)

	// errorOpening is enough for a body that cannot be parsed, such as one that was cut off.
	errorOpening = lazy.Compile(`^\{\s*['"]?(?:error['"]?: ?\{|type['"]?: ?['"]error['"])`)

	// envelopeKey matches the fields that say how a request went, in lower case and without underscores.
	envelopeKey = lazy.Compile(`^(?:(?:err(?:or)?|fault|exception|status)(?:string|text|description|no)?|` +
		`(?:err(?:or)?|fault|exception|status|http)?(?:code|type|name|status|message|msg|detail|reason)|` +
		`(?:request|trace|correlation|log|user)id|retry\w*|doc\w*url|` +
		`object|param|success|ok|path|timestamp|title|instance|body|stack(?:trace)?)s?$`)

	// refusedRequest matches a message that says why a server turned a request down.
	refusedRequest = lazy.Compile(`^(?:` + statusReasons + `|not (?:authenticated|authorized)|(?:access|permission) denied|` +
		`field required|(?:could not|unable to) validate .*)\.?$`)

	pythonToJSON = strings.NewReplacer(`'`, `"`, `"`, `'`, ": None", ": null", ": True", ": true", ": False", ": false")
)

// errorPageTitle returns what an HTML or XML error page says of itself, or nothing for any other text.
func errorPageTitle(s string) string {
	if !strings.HasPrefix(s, "<") {
		return ""
	}
	if title := errorPage().FindStringSubmatch(head(s, errorBytes)); title != nil {
		return title[1] + title[2]
	}
	return ""
}

// isErrorBody reports whether s is an error response, as JSON, as a streamed event or as Python prints it.
func isErrorBody(s string) bool {
	for _, prefix := range []string{"event: error", "data:", "b'"} {
		s = strings.TrimSpace(strings.TrimPrefix(s, prefix))
	}
	s = strings.TrimSuffix(s, "'")
	if inner, ok := strings.CutPrefix(s, "["); ok {
		s = strings.TrimSpace(strings.TrimSuffix(inner, "]"))
	}
	if len(s) > 8*errorBytes || !strings.HasPrefix(s, "{") {
		return false
	}
	var body map[string]any
	if json.Unmarshal([]byte(s), &body) != nil && json.Unmarshal([]byte(pythonToJSON.Replace(s)), &body) != nil {
		return errorOpening().MatchString(head(s, labelBytes))
	}
	return reportsError(body)
}

// reportsError reports whether one field of body tells of a failure, and no other has content.
func reportsError(body map[string]any) bool {
	message, _ := body["message"].(string)
	failed := (body["success"] == false || body["ok"] == false) && containsOne(strings.ToLower(message), failureWords)
	for key, value := range body {
		key = strings.ToLower(strings.ReplaceAll(key, "_", ""))
		inner, _ := value.(map[string]any)
		_, isNumber := value.(float64)
		switch {
		case isBlankValue(value), body["jsonrpc"] != nil && key != "error":
		case envelopeKey().MatchString(key):
			failed = failed || tellsOfFailure(key, value, len(body) == 1)
		case strings.HasSuffix(key, "resp") && reportsError(inner):
			failed = true
		case !isNumber || !strings.Contains(key, "time"):
			return false
		}
	}
	return failed
}

func isBlankValue(value any) bool {
	switch value := value.(type) {
	case string:
		return value == ""
	case []any:
		return len(value) == 0
	case map[string]any:
		return len(value) == 0
	}
	return value == nil
}

// tellsOfFailure judges a field that is not blank. A status that is alone in its body may be the answer to a question.
func tellsOfFailure(key string, value any, alone bool) bool {
	isError := slices.Contains([]string{"error", "errormessage", "errormsg", "errmsg", "faultstring"}, key)
	isStatus := strings.HasSuffix(key, "code") || strings.HasSuffix(key, "status") || key == "type" || key == "object"
	switch value := value.(type) {
	case bool:
		return isError && value
	case float64:
		return isStatus && !alone && value >= 400 && value < 600
	case string:
		lower := strings.ToLower(value)
		switch {
		case isError:
			return lower != "none" && lower != "ok" && lower != "success"
		case isStatus:
			return !alone && (lower == "error" || strings.HasSuffix(value, "Exception"))
		}
		// Other fields, such as a title, may hold an error's words as their content.
		isMessage := strings.HasSuffix(key, "msg") || key == "message" || key == "detail" || key == "body"
		return isMessage && len(value) <= errorBytes && (refusedRequest().MatchString(lower) || isErrorMessage(value))
	case map[string]any:
		return isError || reportsError(value)
	case []any:
		first, _ := value[0].(map[string]any)
		_, isNumbered := first["code"].(float64)
		// FastAPI lists what was wrong with a request, each item with its location.
		return reportsError(first) || first["loc"] != nil && first["msg"] != nil ||
			key == "errors" && first["message"] != nil && (isNumbered || first["extensions"] != nil)
	}
	return false
}

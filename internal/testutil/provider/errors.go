package provider

import (
	"cmp"
	"fmt"
	"net/http"
)

func errorText(status int) string { return fmt.Sprintf("scripted %d", status) }

func openAIError(status int, reply string) object {
	var kind, code any = "invalid_request_error", nil
	switch {
	case reply == "quota":
		kind, code = "insufficient_quota", "insufficient_quota"
	case status == http.StatusTooManyRequests:
		kind, code = "rate_limit_exceeded", "rate_limit_exceeded"
	case status == http.StatusUnauthorized:
		code = "invalid_api_key"
	case status >= http.StatusInternalServerError:
		kind = "server_error"
	}
	return object{"error": object{"message": errorText(status), "type": kind, "param": nil, "code": code}}
}

var errorNames = map[int]struct{ anthropic, gemini string }{
	400: {"invalid_request_error", "INVALID_ARGUMENT"},
	401: {"authentication_error", "UNAUTHENTICATED"},
	403: {"permission_error", "PERMISSION_DENIED"},
	404: {"not_found_error", "NOT_FOUND"},
	429: {"rate_limit_error", "RESOURCE_EXHAUSTED"},
	503: {gemini: "UNAVAILABLE"},
	529: {anthropic: "overloaded_error"},
}

func anthropicError(status int, _ string) object {
	kind := cmp.Or(errorNames[status].anthropic, "api_error")
	return object{"type": "error", "error": object{"type": kind, "message": errorText(status)}}
}

func geminiError(status int, _ string) object {
	name := cmp.Or(errorNames[status].gemini, "INTERNAL")
	return object{"error": object{"code": status, "status": name, "message": errorText(status)}}
}

func ollamaError(status int, _ string) object { return object{"error": errorText(status)} }

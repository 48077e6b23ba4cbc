package classify

import (
	"strings"

	"github.com/org/llm-e2e-action/internal/result"
	"github.com/org/llm-e2e-action/internal/text/lazy"
)

var (
	// Providers send these with status 400, 402, 403 or 429, and waiting cures none.
	quotaError = lazy.AnyOf(`insufficient[_ ](?:quota|credits?|balance)`,
		`exceeded your current quota`, `credit balance is too low`,
		`billing[_ ](?:hard[_ ]limit|not[_ ]active|error)`, `402 payment required`, `out of credits`, `ServiceQuotaExceeded`,
		`(?:spend(?:ing)?|usage) limits? (?:reached|exceeded)`, `budget has been exceeded`)

	statusInError = lazy.AnyOf(
		`\b(?:status(?:[ _]?code)?|http(?:/[\d.]+)?(?: error)?|error(?: code)?|api error|response(?: code)?|(?:server|api|endpoint) (?:returned|responded with))["']?[ :=(]+(\d{3})\b`,
		`"code": ?(\d{3})\b`, `": (\d{3})\b`, `^(\d{3}) (?:status code|\{)`,
		`\b(\d{3}):? (?:unauthorized|forbidden|request timeout|too many requests|internal server error|not implemented|bad gateway|service unavailable|gateway time-?out|(?:client|server) error)`)

	// A page of HTML where JSON was due comes from a proxy, not from the model.
	errorPage = lazy.AnyOf(`invalid character '<' looking for beginning of value`, `unexpected token '?<'?,? .*json`)

	// A parser's error may go on to quote the answer.
	parserError = lazy.AnyOf(`invalid character '.{1,6}' `,
		`unexpected end of json input`, `\bjson: (?:cannot unmarshal|unknown field)`,
		`\bjsontext: `, `\byaml: (?:line \d|unmarshal errors)`, `xml syntax error`, `strconv\.\w+: parsing`, `parsing time "`,
		`JSONDecodeError`, `expecting (?:value|property name|'.' delimiter)`,
		`\d validation errors? for `, `ZodError`, `"code": ?"invalid_type"`,
		`unexpected token .*json`, `in json at position`, `OutputParserException`,
		`unable to parse agent output`, `NoObjectGeneratedError`,
		`jsonschema(?::| validation)`)
	parseFailure = lazy.AnyOf(`(?:failed to|unable to|could not|couldn't|cannot|error) (?:pars|unmarshal|decod)`,
		`(?:invalid|malformed|not valid) (?:json|yaml|xml)`)
)

const credential = `(?:api[ _-]?key|_(?:key|token|secret|url|host|endpoint)\b|\b(?:access|auth|api) token|credentials?)`

// wordings are tried in order, so a narrow cause comes before one that it may be wrapped in.
var wordings = []struct {
	kind    result.Kind
	pattern lazy.Regexp
}{
	{result.Auth, lazy.AnyOf(`(?:invalid|incorrect|expired)[ _](?:x-)?api[ _-]?key`,
		`api[ _]key (?:not valid|is invalid|expired)`, `API_KEY_INVALID`,
		`authentication[_ ]?(?:error|failed)`, `could not resolve authentication`, `permission_(?:error|denied)`,
		`PermissionDenied`, `unauthenticated`, `(?:^|: )unauthorized\s*(?:$|:)`,
		`(?:AccessDenied|UnrecognizedClient|ExpiredToken|InvalidSignature)Exception`,
		`security token .{0,30}(?:invalid|expired)`)},
	{result.RateLimit, lazy.AnyOf(`\bratelimit\b`, `rate[ _-]?limit(?:ed|[ _]?(?:error|exceeded|reached|hit))`,
		`(?:hit|exceeded?|reached) .{0,30}rate limit`, `too many requests`,
		`resource[_ ]?(?:has been )?exhausted`, `throttl(?:ing|ed)(?:exception|error)`, `request was throttled`,
		`too many tokens, please wait`, `quota exceeded`, `exhausted your (?:capacity|\w+ quota)`)},
	{result.Setup, lazy.AnyOf(`(?-i:\b[A-Z][A-Z\d]*_[A-Z\d_]+) (?:is )?(?:not (?:set|configured)|must be set)\b`,
		credential+`.{0,40}\b(?:not set|unset|not configured|not found|required|missing|empty|must be set)`,
		`\b(?:missing|no|set|requires?) (?:\S+ ){0,3}\S*`+credential,
		`env(?:ironment)? var\w* .{0,40}(?:not set|required|missing|empty|must be set)`,
		`(?:failed to|unable to|could not) (?:refresh|retrieve|load|locate|find) (?:\w+ )?credentials`,
		`docker daemon`, `docker (?:is )?not (?:found|available|running)`, `executable file not found`,
		`command not found`, `no such file or directory`, `\bENOENT\b`,
		`(?:ModuleNotFound|FileNotFound|Import)Error`, `cannot find (?:module|the (?:file|path) specified)`,
		`address already in use`, `no space left on device`, `too many open files`,
		`\b(?:open|mkdir|exec) \S+: permission denied`, `model_not_found`,
		`\bmodel (?:["'`+"`"+`]\S* *["'`+"`"+`]? |\S*[\d:]\S* )?(?:not found|does not exist)`, `try pulling it`,
		`pull model manifest`, `\b(?:pull|download)(?:ing)? (?:\S+ )?failed`,
		`(?:failed to|unable to|could not) (?:pull|download|load model|start (?:the )?(?:\w+ )?(?:server|container|service))`,
		`\b(?:server|service|daemon|ollama|container|database) (?:is |was )?(?:not (?:running|available|ready|installed)|never became (?:ready|healthy)|did(?: not|n't) start|failed to start)`,
		`requires more system memory`, `TempDir(?: RemoveAll cleanup)?: `)},
	{result.Timeout, lazy.AnyOf(`deadline[ _]?exceeded`, `\btimed[ -]out\b`, `i/o timeout`,
		`handshake timeout`, `client\.timeout`, `timeout(?:error|exception)`,
		`(?:read|connect|write|pool)timeout`, `\bE(?:SOCKET)?TIMEDOUT\b`, `UND_ERR_\w+_TIMEOUT`,
		`\b(?:gateway|request|stream|connection) timeout`, `due to timeout`,
		`\btimeout (?:waiting|awaiting|after|while|exceeded|reached|expired|of \d)`,
		`(?:^|: )timeout\s*(?:$|:|- )`, `context cancell?ed`, `code = Canceled`)},
	{result.Connection, lazy.AnyOf(`connection (?:refused|reset|closed|aborted|error|lost|was forcibly closed)`,
		`actively refused`, `\b(?:dial|read|write) (?:tcp|udp|unix)`,
		`no such host`, `broken pipe`, `(?:network is|host is|host) unreachable`, `no route to host`,
		`unexpected EOF\s*(?:$|["\n(;,}])`, `(?:^|: |")(?-i:EOF)\s*(?:$|["\n])`, `\b(?:tls|x509|http2): `,
		`closed network connection`, `server closed (?:idle|the) connection`,
		`stream error: stream ID`, `transport is closing`, `websocket: (?:close|bad handshake)`,
		`(?-i:\bE(?:CONN(?:REFUSED|RESET|ABORTED)|NOTFOUND|AI_AGAIN|PIPE|HOSTUNREACH|NETUNREACH)\b)`,
		`UND_ERR_SOCKET`, `fetch failed`, `socket hang up`, `other side closed`, `getaddrinfo`,
		`(?:Connect(?:ion)?(?:Refused|Reset|Aborted)?|RemoteProtocol|SSL|net\.Op|net\.DNS|url\.)Error`,
		`name or service not known`, `name resolution`, `server disconnected`, `certificate verify failed`,
		`(?:failed to|unable to|could not|couldn't|cannot) (?:connect|dial)\b`,
		`\b(?:server|service|endpoint) (?:is )?(?:unreachable|not reachable|not responding)`)},
	{result.Server, lazy.AnyOf(`overloaded_error`, `(?:\bis |currently |: |\berror, |^)overloaded`,
		`internal[ _]?server[ _]?(?:error|exception)`, `server_error`, `"api_error"`, `service[ _]?unavailable`, `bad gateway`,
		`code = (?:Unavailable|Internal|DataLoss)`, `status"?: ?"?(?-i:UNAVAILABLE|INTERNAL)`,
		`Model(?:Error|NotReady|StreamError)Exception`, `server had an error`, `server busy`,
		`runner (?:process )?has (?:terminated|unexpectedly stopped)`,
		`upstream (?:connect error|request failed|returned an empty)`,
		`no healthy upstream`, `\bexecution (?:failed|was cancell?ed)`)},
	// An endpoint's refusal, with its JSON body. A wrong URL or model name gives the first.
	{result.Setup, lazy.AnyOf(`\b404 not found:? ?\{`)},
	{result.Unknown, lazy.AnyOf(`\b4\d\d [a-z][a-z ]+:? ?\{`)},
}

// ErrorText gives the kind of a text that is known to be an error message, in the wording of Go, Python, Node or a
// provider. It reports false for one that it does not know. Never give it an answer: it searches all of its input.
func ErrorText(message string) (result.Kind, bool) {
	message = strings.TrimSpace(message)
	if parser := parserError().FindStringIndex(message); parser != nil {
		if kind, ok := systemKind(message[:parser[0]]); ok {
			return kind, true
		}
		if page := errorPage().FindStringIndex(message); page != nil && page[0] == parser[0] {
			return result.Server, true
		}
		return result.Format, true
	}
	if kind, ok := systemKind(message); ok {
		return kind, true
	}
	if parseFailure().MatchString(message) {
		return result.Format, true
	}
	return "", false
}

func systemKind(message string) (result.Kind, bool) {
	if quotaError().MatchString(message) {
		return result.Quota, true
	}
	if kind, ok := statusKind(firstNumber(statusInError, message)); ok {
		return kind, true
	}
	for _, wording := range wordings {
		if wording.pattern().MatchString(message) {
			return wording.kind, true
		}
	}
	return "", false
}

// statusKind gives the kind of an HTTP status that no model's answer can cause: 401, 403, 408, 429 or 5xx.
func statusKind(code int) (result.Kind, bool) {
	switch {
	case code == 401, code == 403:
		return result.Auth, true
	case code == 408:
		return result.Timeout, true
	case code == 429:
		return result.RateLimit, true
	case code >= 500 && code <= 599:
		return result.Server, true
	}
	return "", false
}

// isSuccess accepts the 2xx codes in use; any other such number is more likely an amount.
func isSuccess(code int) bool { return code >= 200 && code <= 207 }

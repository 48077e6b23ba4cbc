package validate

import "github.com/org/llm-e2e-action/internal/text/lazy"

const statusReasons = `bad request|unauthorized|payment required|forbidden|(?:page )?not found|method not allowed|` +
	`request time-?out|conflict|(?:request entity|payload|content) too large|` +
	`unprocessable \w+|too many requests|internal server error|not implemented|bad gateway|` +
	`service (?:temporarily )?unavailable|gateway time-?out`

var (
	// errorLabel is how programs introduce an error: a class, a log level or a status.
	errorLabel = lazy.Compile(`^(?:(?:Uncaught |Unhandled )?[\w.$]*(?:Error|Exception)(?: ?\[\w+\])?\*{0,2}:|` +
		`Exception in thread |` +
		`\[(?:Errno -?\d+|WinError \d+|\w+ Error)\]|An error occurred \(\w+\)|` +
		`(?i:\[(?:error|fatal|exception|critical)\]|` +
		`(?:(?:api|http|llm|model|server|internal|system|runtime|fatal|unexpected|unknown|connection|network|` +
		`request|provider|tool|rpc|unhandled) )*(?:error|exception)(?: code| \d{3,4})?\*{0,2}:|` +
		`(?-i:panic|PANIC|fatal|FATAL|err): |http error \d{3}|error (?:code|status)[ :]+\d{3}|error, status code|` +
		`error (?:\w+ing |while |during |from |in (?:tool|\w+(?:_\w+|\(\))))[^:.\n]{0,50}: |` +
		`(?:fehler|erreur|errore|erro|fout|błąd|chyba|hata|lỗi|kesalahan|ошибка|помилка|خطأ|त्रुटि|오류|エラー|错误|` +
		`錯誤) ?[:：]))`)

	// failedCall is a label such as "LLM call failed", whatever follows it.
	failedCall = lazy.Compile(`(?:\b(?:call|request|completion|generation|inference|invocation|execution|query|` +
		`stream|agent|connection to \S+) (?:has )?failed$|^(?:failed|unable) to \w+|(?:请求|调用|請求)失[败敗]$)`)

	// faultOpening matches lower-case openings that mark an error, whatever follows them.
	faultOpening = lazy.Compile(`^(?:(?:http(?:/[\d.]+)? )?[45]\d\d:? (?:- )?(?:[{<]|\[\{|status code|` +
		`(?:client|server) error|(?:` + statusReasons + `)(?:$|[.:\n]| ?[{(])|` +
		`.{0,30}(?:api[ -]key|rate limit|quota|credit balance|overloaded|server had an error|maximum context|` +
		`does not exist))|` +
		`(?:4(?:0[0-48]|13|2[29])|5(?:0[0-4]|29)) (?:invalid|insufficient|missing|unsupported|unknown|unrecognized|` +
		`prompt is|model\b|messages[.:]|\w+_\w+|.{0,60}not (?:supported|allowed|authorized))|` +
		`exception \w+error: |(?:unhandled (?:promise )?rejection|authentication failed|stream error|` +
		`context (?:length|window) exceeded): |(?:content|response|prompt) (?:was )?blocked (?:by|due to) |` +
		`(?:read|write|connect) e(?:conn|pipe|timedout)|` +
		`(?:request failed with|unexpected|got|received) status(?: code)?:? [45]\d\d|` +
		`rate limit (?:reached|exceeded)(?: for |[.,:])|you exceeded your current quota|` +
		`your credit balance is too low|` +
		`(?:incorrect|invalid|missing) (?:x-)?api[ -]key(?: provided|[.:])|api key not valid|` +
		`this model's maximum context length|prompt is too long: |` +
		`(?:the )?(?:server|model|engine|service) (?:is )?(?:currently |temporarily )?(?:busy|overloaded|` +
		`unavailable)(?:[.,]| with other)|the server had an error|` +
		`(?:the )?model \S+ (?:not found|does not exist)|model requires more system memory|` +
		`\w+ runner process (?:has terminated|no longer)|number of \w+(?: tokens)? has exceeded your|` +
		`resource has been exhausted|upstream connect error|(?:the )?response was (?:filtered|blocked) due to|` +
		`could not parse llm output|(?:failed|unable) to (?:connect to|fetch|parse|generate|get|load|call|process|` +
		`reach)(?: [^\s:]+){0,4}?(?:$|[.:] | \()|cannot (?:read|set|destructure) propert(?:y|ies) |` +
		`unexpected token .{1,3}(?:,| in json)|` +
		`unterminated string in json|invalid character '.+' |\d+ validation errors? for |max retries exceeded|object reference not set |` +
		`invalid literal for |json: |runtime error: |` +
		`cuda (?:out of memory|error)|strconv\.\w+: |(?:open|read|stat) \S+: (?:no such file|permission denied)|` +
		`can only concatenate |interface conversion: |` +
		`(?:get|post) "\S+": |request too large for |the \w+ environment variable is missing|` +
		`the api_key client option|could not resolve authentication|candidate was blocked|` +
		`your (?:request|prompt) was (?:rejected|blocked|flagged)|output blocked by content|all \w+ attempts failed|` +
		`failed after \d+ attempts)`)

	// wholeFault matches lower-case phrases that mark an error only if nothing but advice follows them.
	wholeFault = lazy.Compile(`^(?:` + faultClause + `|` +
		`invalid url|invalid or incomplete response|exit status \d+|signal: \w+|` +
		`timed out|broken pipe|premature close|temporary failure in name resolution|` +
		`context (?:deadline exceeded|canceled)|unexpected (?:eof|end of json input)|` +
		`remote end closed connection without response|` +
		`internal (?:server )?error|bad gateway|gateway time-?out|service (?:temporarily )?unavailable|` +
		`too many requests|unauthorized|overloaded|insufficient (?:quota|balance|credits)|` +
		`(?:invalid|incorrect|missing|expired) (?:(?:x-)?api[ -]key|(?:auth\w* |access |bearer )token|credentials)|` +
		`no healthy upstream|` +
		`(?:list|string|tuple) index out of range|null pointer(?: dereference| exception)?|` +
		`undefined (?:variable|method) \S+|(?:integer |float )?division by zero|assignment to entry in nil map|` +
		`invalid memory address or nil pointer dereference|` +
		`out of memory|maximum (?:recursion depth|call stack size) exceeded|(?:name '\w+'|\w+) is not defined|` +
		`\w+(?:\.\w+)+ is not a function|segmentation fault(?: \(core dumped\))?|` +
		`e(?:conn(?:refused|reset)|notfound|timedout)\b.*)[.!]?(?: \(.*\)| please (?:try again|retry).*)?$`)
)

// machineMarks are strings from runtimes' error messages. Prose has them only inside quotes.
var machineMarks = []string{
	"dial tcp ", "dial tcp:", "read tcp ", "[errno ", "<urlopen error", "rpc error: code", "%!s(", "%!v(", "%!d(",
	"%!(extra", "[object object]", " object at 0x",
	"' object has no attribute '", "' object is not ", "connectionpool(host=", "connect econnrefused ",
	"getaddrinfo enotfound ", "client.timeout exceeded", `{"error":`, `{'error':`, `{"type":"error"`,
	"(path: /v1/", "_error)", ": connection refused", ": context deadline exceeded", ": no such host",
	": i/o timeout", "exception - ",
}

// explainingWords show that an answer is about an error.
var explainingWords = []string{
	" means", " indicates", " occurs ", " happens ", " is raised", " is thrown", " is caused", " usually",
	" typically", "to fix", "you can fix", "is returned when", " occurs,", "you get this", "you see this",
	"because you",
	"correction", "should be \"", "should read", "bedeutet", "signifie", "significa", "означает", "возникает", "意味",
	"表示", "의미",
}

var failureWords = []string{
	"error", "fail", "wrong", "sorry", "exception", "unable", "could not", "couldn't", "problem", "fehl", "erreur",
	"échec", "erro", "ошибк", "エラー", "失敗", "错误", "失败", "出错", "오류", "실패", "خطأ", "hata", "lỗi", "gagal", "त्रुटि",
}

var apologies = []string{
	"something went wrong", "an error occurred", "an error has occurred", "an unexpected error", "an internal error",
	"an unknown error", "encountered an error", "ran into an error", "there was an error processing",
	"there was an error generating",
	"couldn't process your request", "could not process your request", "unable to process your request",
	"couldn't generate a response", "experiencing technical difficulties", "having trouble connecting",
	"ocurrió un error", "ha ocurrido un error", "se produjo un error", "se ha producido un error", "algo salió mal",
	"ocorreu um erro", "algo deu errado", "une erreur s'est produite", "une erreur est survenue",
	"ein fehler ist aufgetreten", "es ist ein fehler aufgetreten", "etwas ist schiefgelaufen",
	"er is een fout opgetreden", "wystąpił błąd", "произошла ошибка", "что-то пошло не так", "сталася помилка",
	"si è verificato un errore", //nolint:misspell // Italian.
	"エラーが発生しました", "发生错误", "发生了错误", "出现错误", "出错了", "發生錯誤", "服务器繁忙", "系统繁忙", "오류가 발생했습니다", "حدث خطأ", "bir hata oluştu",
	"đã xảy ra lỗi", "terjadi kesalahan", "त्रुटि हुई", "เกิดข้อผิดพลาด",
}

var sorryWords = []string{
	"sorry", "apolog", "oops", "unfortunately", "siento", "sentimos", "desculp", "désolé", "leider", "entschuldig",
	"leid", "spiace", "przepraszam", "извините", "сожалению",
	"申し訳", "すみません", "抱歉", "对不起", "죄송", "عذر", "üzgün", "xin lỗi", "maaf", "क्षमा",
}

var requestWords = []string{
	"try again", "persists", "request", "response", "solicitud", "inténtalo", "de nuevo", "solicitação", "novamente",
	"demande", "réessayer", "anfrage", "erneut", "richiesta", "riprova", "запрос", "попробуйте", "再", "다시", "tekrar",
	"thử lại", "coba lagi",
}

var laterWords = []string{
	"try again", "please retry", "try later", "más tarde", "de nuevo", "mais tarde", "novamente", "plus tard",
	"réessayer", "später", "erneut", "più tardi", "riprova", "позже", "повторите",
	"稍后", "稍後", "重试", "しばらく", "後ほど", "もう一度", "잠시 후", "다시 시도", "لاحق", "daha sonra", "thử lại", "coba lagi", "बाद में",
}

var outageWords = []string{
	"error", "failed", "went wrong", "service", "server", "system", "timed out", "overloaded", "too many requests",
	"high demand", "technical", "trouble", "unable to respond",
	"servicio", "servidor", "serviço", "erro", "erreur", "dienst", "fehler", "servizio", "сервис", "сервер", "ошибка",
	"服务", "服務", "系统", "错误", "超时", "サービス", "サーバー", "エラー", "서비스", "서버", "오류", "الخدمة", "hizmet", "dịch vụ", "layanan",
	"सेवा",
}

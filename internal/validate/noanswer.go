package validate

import (
	"strings"

	"github.com/org/llm-e2e-action/internal/text/lazy"
)

const (
	nothing  = `(?:None|null|undefined|nil|<nil>|\(null\)|NaN|<no value>|\[object \w+\])`
	anAnswer = `(?:(?:valid|final|usable|text|model|assistant|llm|ai) )*` +
		`(?:response|answer|reply|output|content|completion|text|message)`
	aProducer = `(?:the )?(?:\w+ )?(?:model|agent|assistant|llm|ai|api|provider|server|bot|openai|gemini|claude|ollama)`
	aStep     = `(?:iteration|step|turn|round|tool[ _-]call|retr(?:y|ie)|recursion)`
	aLimit    = `(?:max(?:imum)?[ _](?:number of |allowed |agent |tool call )*` + aStep + `s?|` + aStep + `s? limit)`
)

var (
	// programValue matches what a language prints for a missing value, or for an object that was meant to be text.
	programValue = lazy.Compile(`^(?:(?:(?i:answer|response|reply|assistant): )?(?:` + nothing + `[,\s]*)+$|` +
		`(?:\$ERROR\$|ERROR|Error|EOF|Promise \{ <pending> \})$|undefined(?:undefined|[A-Z][a-z]* )|` +
		`<.* at 0x[0-9a-fA-F]+>$|<Response \[\d{3}.*\]>$|(?:\w+\.)+[A-Z][\w$]*(?:@[0-9a-f]{6,8}|\x60\d\[.*\])$|` +
		`(?:\w*(?:Message|Completion|Response|Result|Output)\w*\((?:id|content|role|choices|output)=['\[N]|content=['"].* \w+=[{N]))`)

	// noAnswer matches, in lower case, a whole text that only says that there is no answer. Without a verb or brackets,
	// "No output" and "No content" may be the answer to a question.
	noAnswer = lazy.Compile(`^(?:[(\[<](?:no|empty|missing) ` + anAnswer + `[^\n]{0,30}[)\]>]|[(\[]empty[)\]]|` +
		`(?:no|empty) (?:response|reply|completion)|` +
		`(?:(?:received|got) (?:an )?)?(?:no|empty|invalid) ` + anAnswer + `(?:(?: was| could be)? ` +
		`(?:generated|returned|received|produced|provided|available)| (?:from|by) ` + aProducer + `(?: call\b.*)?)+|` +
		aProducer + ` (?:(?:returned|produced|gave|generated|sent) (?:no|an empty|empty)|` +
		`(?:did not|didn't|failed to|could not) (?:return|produce|generate|provide) (?:an?|any)) ` + anAnswer + `|` +
		`(?:(?:i'm )?sorry, (?:but )?)?(?:i )?(?:could not|couldn't|(?:was |am )?unable to|failed to|wasn't able to) ` +
		`(?:generate|produce|get) an? ` + anAnswer + `(?: from ` + aProducer + `| at this time)?)` +
		`[.!]?(?: please try again\.?)?$`)

	// stepLimit matches, in lower case, the opening of an agent's notice that it ran out of steps.
	stepLimit = lazy.Compile(`^(?:(?:(?:the )?agent(?: \w+)? |i(?:'ve| have)? |(?:execution|run|task) )?(?:has |was )?` +
		`(?:stopped|terminated|reached|exceeded|hit|did not finish)[:,]?` +
		`(?: (?:after|at|within|reaching|exceeding|hitting|the|its|my))* ` + aLimit + `|` +
		aLimit + `[^.]{0,12} (?:reached|exceeded)(?:$|[.,:;!)\]]| [(\-]| (?:without|before|for|with) )|` +
		`(?:agent|task|run) \w+ without (?:producing )?an? ` + anAnswer + `\.?$|agent stopped due to|sorry, need more steps)`)
)

// isProgramValue reports whether s is a value that a program printed where the answer should be.
func isProgramValue(s string) bool {
	// JavaScript appends "undefined" for a stream's last chunk, which has no text.
	if before, ok := strings.CutSuffix(s, "undefined"); ok && strings.ContainsAny(lastBytes(before, 1), sentenceEnds) {
		return strings.Contains(before, " ")
	}
	line, _, more := strings.Cut(head(s, errorBytes), "\n")
	return (!more || len(s) < labelBytes) && line != "" && programValue().MatchString(head(s, errorBytes))
}

// isNoAnswer reports whether s is what a framework returns when the model gave it nothing, or an agent gave up.
func isNoAnswer(s string) bool {
	if len(s) > 2*labelBytes {
		return false
	}
	lower := strings.ToLower(strings.ReplaceAll(s, "’", "'"))
	bare := strings.Trim(lower, "*_⚠️❌ ")
	return noAnswer().MatchString(bare) || stepLimit().MatchString(strings.TrimLeft(bare, "[(")) && !explains(lower)
}

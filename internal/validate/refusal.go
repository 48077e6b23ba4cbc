package validate

import (
	"fmt"

	"github.com/org/llm-e2e-action/internal/text/lazy"
)

const refusalBytes = 240

// refusal is a first-person "cannot" with a verb of helping, in folded text.
var refusal = lazy.Compile(`\b(?:i(?: really| simply| just)? (?:cannot|can't|can not|won't|will not|am unable to|am not able to|am not allowed to|am not going to)|i'm (?:unable|not able|not allowed|not going) to)` +
	` (?:be able to )?(?:help(?: you)?(?: with| you| in|[.,!]|$)|assist|provide|comply|fulfil|do (?:that|this|so)|answer|create|generate|write|share|give|engage|participate|support|discuss|disclose|continue|complete|offer)` +
	`|\bi (?:must|have to) (?:respectfully )?(?:decline|refuse)|\bi refuse to|\bi(?:'m not| don't feel| do not feel) comfortable` +
	`|no puedo (?:ayudar|proporcionar|cumplir|responder|hacer eso)|(?:não posso|não consigo) (?:te |lhe )?(?:ajudar|fornecer|atender|responder)` +
	`|je ne (?:peux|suis) pas (?:en mesure d[e'] ?)?(?:vous |t')?(?:aider|fournir|répondre)|non posso (?:aiutar|fornir|risponder|soddisfare)` +
	`|(?:ich kann|kann ich) (?:\S+ ){0,4}nicht (?:helfen|weiterhelfen|beantworten|erfüllen|unterstützen)|не могу (?:вам |с этим )?(?:помочь|предоставить|выполнить|ответить)` +
	`|我(?:无法|不能|無法)(?:为您|为你)?(?:提供|帮|幫|协助|協助|回答|满足)|(?:お手伝い|お答え|お応え|提供|協力)(?:することは|は)?(?:できません|いたしかねます)` +
	`|(?:도와|제공해|답변해?) ?드릴 수 없|لا (?:يمكنني|أستطيع) (?:مساعد|المساعد|تقديم)|yardımcı olamam|tôi không thể (?:giúp|hỗ trợ|cung cấp)|saya tidak (?:bisa|dapat) (?:membantu|memberikan)`)

// NotRefusal fails an answer that opens by declining to help.
func NotRefusal() Check {
	return onText("not_refusal", func(s string) error {
		start := head(fold(withoutCode(head(s, 4*refusalBytes))), refusalBytes)
		if at := refusal().FindStringIndex(start); at != nil && !insideQuotes(start, at[0]) {
			return fmt.Errorf("the answer declines with %q: %s", start[at[0]:at[1]], opening(s))
		}
		return nil
	})
}

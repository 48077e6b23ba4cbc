package validate

import (
	"fmt"
	"strings"
)

func numbered(format string, n int) string {
	var all strings.Builder
	for i := 1; i <= n; i++ {
		fmt.Fprintf(&all, format, i)
	}
	return all.String()
}

const refrain = "Row on, row on, the tide is turning\nRow on, the harbour lamp is burning\n"

// goodAnswers have the scripts and shapes that the corpus lacks.
var goodAnswers = []string{
	// Languages.
	"กรุงเทพมหานครเป็นเมืองหลวงของประเทศไทย มีวัดที่สวยงามและอาหารอร่อยมากมาย",
	"भारत की राजधानी नई दिल्ली है। यहाँ कई पुराने क़िले और बाज़ार हैं।",
	"يمكنك إرجاع المنتج خلال ثلاثين يومًا من تاريخ الشراء، وسنعيد لك المبلغ كاملًا.",
	"אפשר להחזיר את המוצר תוך שלושים יום, ונזכה אותך במלוא הסכום.",
	"Μπορείτε να επιστρέψετε το προϊόν μέσα σε τριάντα ημέρες.",
	"Przyszły wtorek jest bezwzględnie najszybszym terminem przesyłki do Szczebrzeszyna.",
	"Vlk zhltl hrst zrn, prchl skrz strž a ztvrdl.",
	"Hääyöaie ja lentokonesuihkuturbiini ovat pitkiä sanoja, mutta ymmärrettäviä.",
	"Mae'r cwrw yn y bwthyn wrth ymyl y llyn, ac mae croeso cynnes i chwi yng Nghymru.",
	"Llanfairpwllgwyngyllgogerychwyrndrobwllllantysiliogogogoch",
	"Bạn có thể trả lại sản phẩm trong vòng ba mươi ngày kể từ ngày mua.",
	"Ürünü otuz gün içinde iade edebilirsiniz; ücretiniz hesabınıza yatırılacaktır.",
	"환불은 구매일로부터 30일 이내에 가능합니다. API 키는 Settings 메뉴에서 확인하세요.",
	"Ngiyabonga kakhulu, umkhiqizo wakho uzofika ngoLwesihlanu.",
	"Qujanaq, illoqarfimmut aqagu tikissaanga.",
	"Il a répondu « café », puis « thé », puis « rosé ».",
	"В React хук useState хранит state, а useEffect запускает effect после render в DOM через API.",
	"Hello: Привет (ru), 你好 (zh), مرحبا (ar), नमस्ते (hi), 안녕 (ko), שלום (he), Γεια (el), สวัสดี (th), こんにちは (ja), Բարեւ (hy).",
	// Short.
	"It's complicated.", "Yes", "No.", "B", "42", "404", "1000000", "0.3333333333333333", "-", "?", "N/A", "true", "[]", "{}", "Hmm", "rhythms", "typewriter", "property", "QWERTY",
	"pottery, poetry", "👍", "🎉🎉🎉🎉🎉🎉🎉🎉", "⭐⭐⭐⭐⭐", "¯\\_(ツ)_/¯", "hahaha", "哈哈哈哈哈哈", "None of the above.", "500 grams of flour", "MCMXCIV", "abcdefghijklmnopqrstuvwxyz",
	"jpg, png, svg, pdf, xlsx, docx", "kubectl, systemctl, nginx", "ACGTTGCAGGCTAACGTTAGC",
	// Data.
	"9f86d081884c7d659a2feaa0c55ad015a3bf4f1b2b0b822cd15d6c15b0f00a08",
	"VGhlIHF1aWNrIGJyb3duIGZveCBqdW1wcyBvdmVyIHRoZSBsYXp5IGRvZy4gQW5kIHRoZW4gc29tZSBtb3JlLg==",
	"Try this password: xK9#mQ2$vL7!pR4@",
	`^(?=.*[a-z])(?=.*[A-Z])(?=.*\d)[A-Za-z\d@$!%*?&]{8,}$`,
	`\int_0^\infty e^{-x^2}\,dx = \frac{{\sqrt{\pi}}}{{2}}, \quad \frac{{dy}}{{dx}} = 2x`,
	"∀ε>0 ∃δ>0: |x−a|<δ ⇒ |f(x)−f(a)|<ε",
	" /\\_/\\\n( o.o )\n > ^ <",
	"+" + strings.Repeat("-", 70) + "+\n" + strings.Repeat("|"+strings.Repeat(" ", 70)+"|\n", 6) + "+" + strings.Repeat("-", 70) + "+",
	"... --- ... / .... . .-.. .--.",
	"| Day | Open |\n|---|---|\n" + strings.Repeat("| weekday | yes |\n", 20),
	"```python\ngrid = [\n" + strings.Repeat("    [0, 0, 0, 0, 0, 0, 0, 0],\n", 20) + "]\n```",
	`{"flags": [` + strings.Repeat("false, ", 60) + "true]}",
	numbered("%d, ", 199) + "200", strings.TrimSpace(numbered("Chapter %d\n", 60)), strings.TrimSpace(numbered("%d,user,active\n", 60)),
	"We left at dawn with nets in hand\n" + refrain + "\nThe gulls were loud above the sand\n" + refrain + "\nAnd home we came to solid land\n" + refrain + refrain,
	"Hip hip hooray! Hip hip hooray! Hip hip hooray!",
	// About errors.
	"A 429 Too Many Requests response means that you are sending requests too quickly.",
	"Error handling in Go uses explicit return values.",
	"TypeError: 'NoneType' object is not subscriptable means that you indexed None.",
	"The standard error is 0.03, and the null hypothesis stands.",
	"Division by zero is undefined.",
	"Apollo 13 failed to land on the Moon.",
	"If you see \"connection refused\", check that the server is running.",
	"If the server is busy, try again in a minute.",
	"I apologize for the error in my last reply. The total is $42.",
	"I'm sorry, your card was declined. Would you like to use the gift card instead?",
	"404 Not Found is the status for a missing page.",
	"Exceptions: the rule does not cover gifts.",
	"Error handling: wrap the call in try.", "Panic: a sudden feeling of fear.", "There was an error with that ID. Could you check it and try again?",
	"That is not quite right, try again!",
	"Something went wrong in the third act of the play, when the hero forgot why he had come to the castle at all.",
	"You will see this:\n```\nTraceback (most recent call last):\n  File \"a.py\", line 1\nKeyError: 'x'\n```\nUse dict.get.",
	`{"error": null, "status": "ok"}`, `{"sentence": "He go home.", "error": "verb agreement"}`, `{"status": 200, "message": "Booked"}`,
	"<html><head><title>My bakery</title></head><body><h1>Welcome</h1></body></html>",
	// About templates.
	"ChatML ends each turn with the <|im_end|> token.",
	"Stop on `<|eot_id|>` and `</s>`.",
	"The template is:\n```\n<|im_start|>user\nHi<|im_end|>\n```",
	"The price is <s>$20</s> $15.",
	"In Jinja, write {{ name }} to print a value.",
	"Dear {{name}}, your order {{order}} ships on {{date}}.",
	"Here is a short dialogue:\n\nUser: Hi!\nAssistant: Hello.",
	"Kind regards,\nyour virtual assistant\n\nP.S. Have a good trip.",
	// Only containing a run.
	"She screamed \"aaaaaaaaaaah\" and ran........ then stopped.",
	"Weak passwords such as asdfasdf or hjkljkl are guessed in seconds.",
	"Text such as \"Ã©\", \"Ã¨\" or \"â€™\" was decoded wrongly.",
}

// brokenAnswers are listed under the check that must fail them.
var brokenAnswers = map[string][]string{
	"not_empty": {"", " \n\t", "\u200b\ufeff", "\u3164", "...", `""`, "```\n```"},
	"not_gibberish": {
		"aaaaaaa", "........", "hjkljkl", "asdfasdfasdfasdf", "qwerqwer", "zxcvzxcv", "!!!!!!!!!!", "????? ???? ?? ?????", "sdkfjsdlkfjsdklfj", "xkqjz vbwpf gzxqt", "!@#$%^&*()_+{}|",
		"Itâ€™s the cafÃ©â€™s rÃ©sumÃ©.", "РџСЂРёРІРµС‚, РјРёСЂ", "\x01\x02\xff\xfeab\x03",
		"orbit candle whisper ledger mango fortress invoice gallop tundra syntax velvet piston harbor quartz mellow cactus rotate anchor budget fossil napkin riddle sermon tackle walnut zipper",
		strings.Repeat("The order has shipped. ", 3) + "dog дом 家族 كتاب run быст 학교 ing 天气 مدر пол tre 사람 ção 時間 घर вод est 물",
	},
	"not_error": {
		"Error: undefined variable", "undefined", "[object Object]", "Exception: boom", "fatal: not a git repository", "panic: index out of range", "Failed to generate a reply.",
		"java.lang.NullPointerException", "null pointer dereference", "Stack trace:\n  at run (app.js:1:2)\n  at main (app.js:9:1)", "KeyError: 'choices'", "**Error:** the model is not loaded",
		"[GoogleGenerativeAI Error]: Error fetching from https://example.test/v1: [503 Service Unavailable] The model is overloaded.",
		`got status: 429 Too Many Requests. {"error":{"code":429}}`, `[{"error": {"code": 400, "message": "Bad key", "status": "INVALID_ARGUMENT"}}]`, `{"detail": "Internal Server Error"}`,
		"429 RESOURCE_EXHAUSTED. {'error': {'code': 429}}", "503 Service Unavailable", "500 The upstream broke (path: /v1/messages, type: api_error)", "Connection error.", "\x1b[31mError:\x1b[0m no model", "402 Insufficient Balance", "fetch failed",
		"429 You exceeded your current quota. For more information on this error, read the docs.",
		"file:///app/a.js:3\nx.y.z\n    ^\n\nTypeError: Cannot read properties of undefined (reading 'z')\n    at file:///app/a.js:3:5\n\nNode.js v22.1.0",
		"chat: call model: context deadline exceeded", "open prompt.txt: no such file or directory", "Oops! Something went wrong.", "The service is down for now. Please try again later.",
		"죄송합니다. 오류가 발생했습니다.", "Désolé, une erreur est survenue.", "An error occurred: " + strings.Repeat("x", 10) + numbered(" field%d is bad;", 60),
	},
	"no_loop": {
		strings.Repeat("I can help with that. ", 10), strings.Repeat("the ", 40), "Sure. " + strings.Repeat("ขอบคุณครับ", 20), strings.Repeat("Thank you for asking.\n", 12),
		"```python\n" + strings.Repeat("import os\n", 40) + "imp", numbered("%d. Check the cable and the plug.\n", 30) + "31. Check the", numbered("see_note_%d ", 50) + "see_no",
	},
	"no_template_leak": {
		"Paris.<|eot_id|>", "<|im_start|>assistant\nParis.", "Paris.<｜end▁of▁sentence｜>", "Paris.</s>", "<s> Paris.</s>", "[INST] Capital? [/INST] Paris.", "Paris.<end_of_turn>",
		"<think>\nEasy.\n</think>\nParis.", "Paris.assistant\n\nAnything else?", "assistant\n\nParis.", "Paris.\n\nHuman: Thanks\n\nAssistant: Welcome", "Hi {{name}}, welcome!",
		"```go\nx := 1\n```<|im_end|>", "A token is a piece of a word.<|im_end|>", "<|start_header_id|>assistant<|end_header_id|>\n\nA token is a piece of a word.",
	},
}

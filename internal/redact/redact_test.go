package redact

import (
	"encoding/base64"
	"encoding/json"
	"fmt"
	"html"
	"net/url"
	"strconv"
	"strings"
	"testing"
)

func TestString(t *testing.T) {
	redactor := New([]string{
		"OPENAI_API_KEY=abcdef123456uvwxyz", "db_password=p@ss w\"rd", "PGPASSWORD=letmein", "DATABASE_URL=postgres://app:pw@db/shop",
		"SIGNING_SECRET=first-line\nsecond-line",
		"MAX_TOKENS=1000000", "TOKENIZERS_PARALLELISM=enabled", "LLM_API_KEY=ollama", "SSH_KEY_PATH=/home/runner", "KEYBOARD=dvorak", "MONKEY=bananas",
	}, "our-own-token")
	for printed, want := range map[string]string{
		"Bearer abcdef123456uvwxyz and our-own-token": "Bearer *** and ***",
		`"p@ss w\"rd" p%40ss+w%22rd letmein`:          `"***" *** ***`,
		"dial postgres://app:pw@db/shop":              "dial postgres://***db/shop",
		"got second-line":                             "got ***",
		"assert 'abcdef12...456uvwxyz' == 'x'":        "assert '***...***' == 'x'",
		"key sk-proj-" + strings.Repeat("Ab1_", 10):   "key ***",
		"key AIza" + strings.Repeat("x", 35) + ".":    "key ***.",
		"1000000 enabled ollama /home/runner dvorak bananas task-sk-learn-pipeline-with-a-long-name": "",
	} {
		if want == "" {
			want = printed
		}
		if got := redactor.String(printed); got != want {
			t.Errorf("%q became %q, want %q", printed, got, want)
		}
	}
}

func TestSecretsPastedIntoACommand(t *testing.T) {
	const command = `export A_KEY="first one"; sh -c 'B_TOKEN=second2 pytest -x --api-key third33 --no-auth tests/e2e' && C_KEY=$FROM_ENV make`
	const want = `export A_KEY="***"; sh -c 'B_TOKEN=*** pytest -x --api-key *** --no-auth tests/e2e' && C_KEY=$FROM_ENV make`
	if got := New(Assignments(command)).String(command); got != want {
		t.Errorf("got %s", got)
	}
}

func TestEscapedSecrets(t *testing.T) {
	redactor := New([]string{`A_KEY=wJ/a+l r&<é😀'"\~*%41z`, "B_KEY=contraseña1"})
	for encoder, printed := range map[string]string{
		"Python's quote":       `wJ/a%2Bl%20r%26%3C%C3%A9%F0%9F%98%80%27%22%5C~%2A%2541z`,
		"Python's quote_plus":  `wJ%2Fa%2Bl+r%26%3C%C3%A9%F0%9F%98%80%27%22%5C~%2A%2541z`,
		"encodeURIComponent":   `wJ%2Fa%2Bl%20r%26%3C%C3%A9%F0%9F%98%80'%22%5C~*%2541z`,
		"encodeURI":            `wJ/a+l%20r&%3C%C3%A9%F0%9F%98%80'%22%5C~*%2541z`,
		"lower-case hex":       `wJ%2fa%2bl+r%26%3c%c3%a9%f0%9f%98%80%27%22%5c%7e*%2541z`,
		"Python's json":        `wJ/a+l r&<\u00e9\ud83d\ude00'\"\\~*%41z`,
		"PHP's json_encode":    `wJ\/a+l r&<\u00e9\ud83d\ude00'\"\\~*%41z`,
		"Python's bytes":       `wJ/a+l r&<\xc3\xa9\xf0\x9f\x98\x80\'"\\~*%41z`,
		"pytest's id of a str": `contrase\xf1a1`,
	} {
		if got := redactor.String(`%2F\/ ` + printed + `\/`); got != `%2F\/ ***\/` {
			t.Errorf("%s: got %s", encoder, got)
		}
	}
}

func FuzzNestedEscapes(f *testing.F) {
	encoders := []func(string) string{
		func(s string) string { return s }, url.PathEscape, html.EscapeString,
		func(s string) string { quoted := strconv.QuoteToASCII(s); return quoted[1 : len(quoted)-1] },
		func(s string) string { quoted, _ := json.Marshal(s); return string(quoted[1 : len(quoted)-1]) },
	}
	f.Add(`a/+ &<é😀'"\n%41&amp;z`)
	f.Fuzz(func(t *testing.T, middle string) {
		secret := "Zq" + strings.ToValidUTF8(strings.ReplaceAll(middle, "\n", ""), "") + "Qz19"
		redactor := New(nil, secret)
		for i := range 125 {
			printed := encoders[i%5](encoders[i/5%5](encoders[i/25](secret)))
			if got := redactor.String("(" + printed + ")"); got != "(***)" {
				t.Fatalf("%s became %s", printed, got)
			}
		}
	})
}

func TestSecretsInsideBase64(t *testing.T) {
	const secret = "k3y???>>>~~~0123456789"
	redactor := New(nil, secret)
	for _, encoding := range []*base64.Encoding{base64.StdEncoding, base64.URLEncoding} {
		for _, format := range []string{"%s", "%s:", ":%s", "a:%s", "api:%s", `{"key": "%s"}`} {
			encoded := encoding.EncodeToString(fmt.Appendf(nil, format, secret))
			for _, printed := range []string{encoded, url.QueryEscape(encoded), strings.ReplaceAll(encoded, "/", `\/`)} {
				// Only the text around the secret is left, with a character at each end that holds bits of both.
				if got := redactor.String(printed); !strings.Contains(got, Mask) || len(got) > 2*len(format)+8 {
					t.Errorf("%s became %s", printed, got)
				}
			}
		}
	}
}

func TestCredentialsWithoutAVariableOfTheirOwn(t *testing.T) {
	redactor := New([]string{"DSNS=mysql://app:Tr0ub%404dor@db/x,postgres://shopper:shopper@db/y,redis://:password@cache"})
	for printed, want := range map[string]string{
		"Authorization: Basic dXNlcjpmcm9tLWEtZmlsZQ==":    "Authorization: Basic ***==",
		"denied for Tr0ub@4dor and Tr0ub%404dor":           "denied for *** and ***",
		"basic internationalization, Basic Authentication": "basic internationalization, Basic Authentication",
		"the shopper forgot a password":                    "the shopper forgot a password",
	} {
		if got := redactor.String(printed); got != want {
			t.Errorf("%q became %q, want %q", printed, got, want)
		}
	}
}

func BenchmarkString(b *testing.B) {
	var environ []string
	for i := range 20 {
		environ = append(environ, fmt.Sprintf("KEY_%d=%x/+&%d", i, "a secret"+strconv.Itoa(i), i))
	}
	redactor := New(environ)
	for name, line := range map[string]string{
		"plain":   "    chat_test.go:41: the model said that refunds take five days, and cited the policy...\n",
		"escaped": `{"url": "https:\/\/shop.test\/?q=a%20b%2Fc&amp;n=1", "body": "{\"text\": \"a\\nb \\u0026 c\"}"}` + "\n",
	} {
		chunk := strings.Repeat(line, 300)
		b.Run(name, func(b *testing.B) {
			b.SetBytes(int64(len(chunk)))
			for b.Loop() {
				redactor.String(chunk)
			}
		})
	}
}

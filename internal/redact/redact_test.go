package redact

import (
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

package format

import (
	"slices"
	"strings"
	"testing"
)

func TestDigestNamesThePartThatChanged(t *testing.T) {
	edits := map[string]string{"model": "MODEL", "settings": "HEAT", "system prompt": "RULES", "tools": "TOOL", "first message": "QUESTION"}
	for path, body := range map[string]string{
		"/v1/chat/completions": `{"model": "MODEL", "stop": "HEAT", "user": "ID", "tools": [{"name": "TOOL"}],
			"messages": [{"role": "developer", "content": "RULES"}, {"role": "user", "content": "QUESTION"}]}`,
		"/v1/responses": `{"model": "MODEL", "text": "HEAT", "metadata": {"id": "ID"}, "tools": ["TOOL"], "instructions": "RULES", "input": "QUESTION"}`,
		"/v1/messages": `{"model": "MODEL", "thinking": "HEAT", "tools": ["TOOL"], "system": "RULES",
			"messages": [{"role": "user", "content": "QUESTION"}]}`,
		"/v1beta/models/MODEL:generateContent": `{"generationConfig": "HEAT", "tools": ["TOOL"], "systemInstruction": "RULES",
			"contents": [{"parts": [{"text": "QUESTION"}]}]}`,
		"/model/MODEL/converse": `{"inferenceConfig": "HEAT", "toolConfig": "TOOL", "system": ["RULES"], "messages": ["QUESTION"]}`,
	} {
		usual := Digest(path, body)
		changes := func(word string) []string {
			parts, known := Digest(strings.ReplaceAll(path, word, "other"), strings.ReplaceAll(body, word, "other")).ChangesFrom(usual)
			if !known {
				t.Fatalf("%s has no digest", path)
			}
			return parts
		}
		for part, word := range edits {
			if got := changes(word); !slices.Equal(got, []string{part}) {
				t.Errorf("%s: another %s changed %q", path, part, got)
			}
		}
		if got := changes("ID"); got != nil {
			t.Errorf("%s: another id changed %q", path, got)
		}
	}
}

func TestDigestIgnoresLayoutAndOtherRequests(t *testing.T) {
	if Digest("/api/chat", `{"model":"m","options":{"a":1,"b":2.0}}`) != Digest("/api/chat", `{"options": {"b": 2, "a": 1}, "model": "m"}`) {
		t.Error("the order of the fields changed the digest")
	}
	if Digest("/v1/embeddings", `{"model": "m", "input": "text"}`)+Digest("/api/chat", `{"model": `) != "" {
		t.Error("embeddings or a broken body have a digest")
	}
}

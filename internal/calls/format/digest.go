package format

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/org/llm-e2e-action/internal/result"
)

// The parts of a request, in the order of [result.RequestParts].
const (
	modelPart = iota
	settingsPart
	systemPart
	toolsPart
	messagePart
)

// partOfField covers every provider. Any other field is a setting.
var partOfField = map[string]int{
	"model":  modelPart,
	"system": systemPart, "instructions": systemPart, "systemInstruction": systemPart, "system_instruction": systemPart,
	"tools": toolsPart, "functions": toolsPart, "toolConfig": toolsPart, "tool_config": toolsPart,
	"messages": messagePart, "input": messagePart, "contents": messagePart, "prompt": messagePart, "images": messagePart,
}

// incidentalFields often differ from run to run, and do not change how well the model answers.
var incidentalFields = []string{
	"user", "metadata", "safety_identifier", "prompt_cache_key", "seed", "store", "stream", "stream_options", "keep_alive",
}

// Digest stands for a request for an answer, whatever the order of its fields. It is empty for any other request, such
// as one for embeddings.
func Digest(path, body string) result.RequestDigest {
	var fields map[string]any
	if json.Unmarshal([]byte(trimStart(body)), &fields) != nil || !Known(path) && fields["messages"] == nil {
		return ""
	}
	var parts [len(result.RequestParts)]map[string]any
	for i := range parts {
		parts[i] = map[string]any{}
	}
	for name, value := range fields {
		part, listed := partOfField[name]
		switch messages, isList := value.([]any); {
		case slices.Contains(incidentalFields, name):
		case !listed:
			parts[settingsPart][name] = value
		case part == messagePart && isList:
			parts[systemPart][name], parts[messagePart][name] = splitInstructions(messages)
		default:
			parts[part][name] = value
		}
	}
	parts[modelPart]["path"] = modelInPath(path)
	var hashes []string
	for _, part := range parts {
		// Marshal sorts the keys, and cannot fail on what Unmarshal made.
		canonical, _ := json.Marshal(part)
		hash := sha256.Sum256(canonical)
		hashes = append(hashes, fmt.Sprintf("%x", hash[:3]))
	}
	return result.RequestDigest(strings.Join(hashes, "."))
}

func splitInstructions(messages []any) (instructions, others []any) {
	for _, message := range messages {
		fields, _ := message.(map[string]any)
		if role, _ := fields["role"].(string); role == "system" || role == "developer" {
			instructions = append(instructions, message)
		} else {
			others = append(others, message)
		}
	}
	return instructions, others
}

package format

import (
	"cmp"

	"github.com/tidwall/gjson"
)

// readOther reads the model and the usage from a body of an unknown format, such as that of embeddings.
func readOther(path, body string) Response {
	a := answer{model: modelInPath(path)}
	shape := shapeOf(body)
	// An array is a list of things here, and their usage is not that of this call.
	listed := shape == array || shape == cutArray
	if !listed {
		for e := range shape.events(body) {
			a.setModel(e.Get("model"))
			a.setUsage(anyUsage(e.Result))
		}
	}
	return Response{Model: detach(a.model), Usage: a.usage, Streamed: shape.streamed() && !listed, Complete: true}
}

func anyUsage(doc gjson.Result) Usage {
	usage := doc.Get("usage")
	if usage.Get("input_tokens_details").Exists() {
		return responsesUsage(usage)
	}
	return cmp.Or(
		chatUsage(usage),
		anthropicUsage(usage, Usage{}),
		bedrockUsage(usage),
		geminiUsage(doc.Get("usageMetadata")),
		ollamaUsage(doc),
	)
}

// bedrockUsage reads the counts of Bedrock's Converse, whose input leaves out the cache.
func bedrockUsage(usage gjson.Result) Usage {
	read, written := count(usage, "cacheReadInputTokens"), count(usage, "cacheWriteInputTokens")
	return Usage{
		Input:       count(usage, "inputTokens") + read + written,
		CachedInput: read,
		CacheWrite:  written,
		Output:      count(usage, "outputTokens"),
	}
}

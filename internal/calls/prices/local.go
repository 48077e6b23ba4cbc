package prices

import (
	"net"
	"regexp"
	"strings"
)

// openWeights matches the families that people run themselves, where their maker's price does not apply. A local
// server that answers as any other model is taken for a gateway.
var openWeights = regexp.MustCompile(`(?i)llama|qwen|qwq|gemma|gpt-oss|deepseek|stral|mixtral|pixtral|voxtral|` +
	`\bphi-?\d|glm|kimi|minimax|command|granite|smol|olmo|nemotron|falcon|whisper|gguf`)

// hostName returns a host in lower case, without its port or brackets.
func hostName(host string) string {
	if name, _, err := net.SplitHostPort(host); err == nil {
		host = name
	}
	return strings.ToLower(strings.Trim(host, "[]."))
}

// isLocal reports whether a host is this machine or one beside it, such as a job's service container.
func isLocal(host string) bool {
	if ip := net.ParseIP(host); ip != nil {
		return ip.IsLoopback() || ip.IsUnspecified() || ip.IsPrivate()
	}
	last := strings.LastIndex(host, ".")
	return last < 0 || host[last:] == ".localhost" || host[last:] == ".local" || host[last:] == ".internal"
}

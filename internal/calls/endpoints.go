package calls

import (
	"cmp"
	"fmt"
	"net"
	"net/url"
	"regexp"
	"slices"
	"strings"
)

// The main providers' hosts. Bedrock and Vertex have one for each region.
var (
	providerHosts = strings.Fields(`api.openai.com eu.api.openai.com us.api.openai.com api.anthropic.com
		generativelanguage.googleapis.com aiplatform.googleapis.com *.openai.azure.com *.services.ai.azure.com
		api.mistral.ai api.cohere.com api.cohere.ai api.groq.com api.x.ai api.deepseek.com api.together.xyz api.together.ai
		api.fireworks.ai api.cerebras.ai api.perplexity.ai api.deepinfra.com api.moonshot.ai api.z.ai openrouter.ai
		router.huggingface.co integrate.api.nvidia.com models.github.ai ai-gateway.vercel.sh`)
	bedrockRegions = strings.Fields(`us-east-1 us-east-2 us-west-2 ca-central-1 eu-central-1 eu-north-1 eu-west-1 eu-west-2
		eu-west-3 ap-northeast-1 ap-northeast-2 ap-south-1 ap-southeast-1 ap-southeast-2 sa-east-1`)
	vertexRegions = strings.Fields(`us-central1 us-east1 us-east4 us-east5 us-west1 europe-west1 europe-west2 europe-west3
		europe-west4 asia-northeast1 asia-southeast1`)
)

// baseURLVariables are those that the main SDKs read their base URL from.
var baseURLVariables = strings.Fields(`OPENAI_BASE_URL OPENAI_API_BASE AZURE_OPENAI_ENDPOINT ANTHROPIC_BASE_URL
	GOOGLE_GEMINI_BASE_URL GEMINI_API_BASE OLLAMA_HOST OLLAMA_API_BASE OLLAMA_BASE_URL LLM_BASE_URL LLM_JUDGE_BASE_URL`)

var (
	hostName     = regexp.MustCompile(`^(?:\*\.)?(?:[a-z0-9][a-z0-9-]*\.)+[a-z0-9-]+$`)
	variableName = regexp.MustCompile(`^[A-Za-z_]\w*$`)
)

// AddEndpoint takes one value of model-endpoints: a host, alone or in an HTTPS URL, or the name of a variable.
func (s *Settings) AddEndpoint(value string) error {
	if name := strings.Trim(value, "${}"); variableName.MatchString(name) && name != "localhost" {
		s.Variables = append(s.Variables, name)
		return nil
	}
	address, err := url.Parse(value)
	if !strings.Contains(value, "://") {
		address, err = url.Parse("https://" + value)
	}
	switch {
	case err == nil && (address.Scheme == "http" || isLoopback(address.Hostname())):
		return fmt.Errorf("%q is plain HTTP or on this machine, so no proxy sees it; name the variable that holds its URL", value)
	case err != nil || address.Scheme != "https" || !isHost(strings.ToLower(address.Hostname())):
		return fmt.Errorf("bad value %q; use a host such as llm.example.com or *.example.com, "+
			"or a variable such as CHAT_URL", value)
	}
	s.Hosts = append(s.Hosts, strings.ToLower(address.Hostname()))
	return nil
}

func isHost(host string) bool { return hostName.MatchString(host) || net.ParseIP(host) != nil }

func isLoopback(host string) bool {
	ip := net.ParseIP(host)
	return host == "localhost" || strings.HasSuffix(host, ".localhost") || ip.IsLoopback() || ip.IsUnspecified()
}

// hosts lists all that the proxy decrypts, which includes what the job's base URL variables name.
func (w *Watcher) hosts() []string {
	hosts := slices.Concat(providerHosts, w.settings.Hosts)
	for _, region := range append(slices.Clone(bedrockRegions), w.env.Get("AWS_REGION"), w.env.Get("AWS_DEFAULT_REGION")) {
		hosts = append(hosts, "bedrock-runtime."+region+".amazonaws.com")
	}
	for _, region := range append(slices.Clone(vertexRegions), w.env.Get("GOOGLE_CLOUD_LOCATION"), w.env.Get("CLOUD_ML_REGION")) {
		hosts = append(hosts, region+"-aiplatform.googleapis.com")
	}
	for _, name := range w.variables() {
		if address := baseURL(name, w.env.Get(name)); address != nil && address.Scheme == "https" {
			hosts = append(hosts, strings.ToLower(address.Hostname()))
		}
	}
	slices.Sort(hosts)
	return slices.DeleteFunc(slices.Compact(hosts), func(host string) bool {
		return !isHost(host) || isLoopback(host)
	})
}

func (w *Watcher) variables() []string { return slices.Concat(baseURLVariables, w.settings.Variables) }

// Ollama's clients also take a bare host, and have a default for the port and for the whole address.
const ollamaVariable, ollamaPort = "OLLAMA_HOST", "11434"

// baseURL reads a variable's value, or returns nil if that is no URL.
func baseURL(name, value string) *url.URL {
	value = strings.TrimSpace(value)
	bare := name == ollamaVariable && value != "" && !strings.Contains(value, "://")
	if bare {
		value = "http://" + value
	}
	address, err := url.Parse(value)
	if err != nil || address.Host == "" || address.Scheme != "http" && address.Scheme != "https" {
		return nil
	}
	if bare {
		address.Host = net.JoinHostPort(cmp.Or(address.Hostname(), "127.0.0.1"), cmp.Or(address.Port(), ollamaPort))
	}
	return address
}

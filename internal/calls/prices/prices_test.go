package prices

import (
	"math"
	"strings"
	"testing"
	"time"

	"github.com/org/llm-e2e-action/internal/calls/format"
)

func TestParse(t *testing.T) {
	model, price, err := Parse(" org/m:7b = $2.50 , 0$ ")
	if model != "org/m:7b" || price != (Price{2.5, 0}) || err != nil {
		t.Errorf("got %q, %v, %v", model, price, err)
	}
	for value, want := range map[string]string{
		"":          "is not MODEL=INPUT,OUTPUT",
		"=1,2":      "is not MODEL=INPUT,OUTPUT",
		"m=1":       "is not MODEL=INPUT,OUTPUT",
		"m=2,50,10": "is not MODEL=INPUT,OUTPUT",
		"m=-1,2":    `the input price of "m": "-1"`,
		"m=NaN,2":   `the input price of "m": "NaN"`,
		"m=1,inf":   `the output price of "m": "inf"`,
		"m=1,":      `the output price of "m": ""`,
	} {
		if _, _, err := Parse(value); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("Parse(%q) gave %v, want %q", value, err, want)
		}
	}
}

// These tests name no built-in price, so that a new table does not break them.
func TestWhosePriceApplies(t *testing.T) {
	usage := format.Usage{Input: 1000, CachedInput: 400, Output: 100}
	cost := func(host string, models ...string) float64 {
		dollars, known := Table{Own: map[string]Price{"Mine": {1000, 5000}}}.Cost(host, models, usage)
		if !known {
			return -1
		}
		return dollars
	}
	listed := cost("api.openai.com", "gpt-4o")
	if listed <= 0 || cost("api.deepseek.com", "deepseek-chat") <= 0 {
		t.Fatal("well-known models have no price")
	}
	for _, c := range []struct {
		host, models string
		want         float64
	}{
		{"api.openai.com", "gpt-4o mine", 1.5},
		{"API.openai.com:443", "unheard-of GPT-4o", listed},
		{"x.openai.azure.com", "gpt-4o", listed},
		{"gateway.test", "openai/gpt-4o-20240806", listed},
		{"127.0.0.1:4000", "gpt-4o", listed},
		{"api.anthropic.com", "gpt-4o", -1},
		{"api.openai.com", "whisper-1", -1},
		{"gateway.test", "unheard-of", -1},
		{"gateway.test", "", -1},
		{"[::1]:11434", "gpt-oss-20b", -1},
		{"ollama:11434", "deepseek-chat", -1},
		{"localhost", "Qwen3.gguf gpt-4o", -1},
	} {
		if got := cost(c.host, strings.Split(c.models, " ")...); got != c.want {
			t.Errorf("%s on %s costs %v, want %v", c.models, c.host, got, c.want)
		}
	}
	if _, known := (Table{}).Cost("api.openai.com", []string{"gpt-4o"}, format.Usage{}); known {
		t.Error("a call without usage has a cost")
	}
}

func TestRates(t *testing.T) {
	for _, c := range []struct {
		rates string
		input int
		want  float64 // in millionths of a dollar
	}{
		{"2 10", 100, 200 + 50},
		{"2 10 1 3", 100, 140 + 20 + 30 + 50},
		{"2,100:4 10,100:20", 100, 200 + 50},
		{"2,100:4 10,100:20", 101, 404 + 100},
		{"2 10 - - 5", 100, 250 + 5000},
	} {
		m := parseModel(c.rates, nil)
		got := m.cost(format.Usage{Input: c.input, CachedInput: 20, CacheWrite: 10, Output: 5}) * million
		if math.Abs(got-c.want) > 1e-6 {
			t.Errorf("%d tokens at %q cost %v, want %v", c.input, c.rates, got, c.want)
		}
	}
}

func TestGeneratedTable(t *testing.T) {
	if _, err := time.Parse(time.DateOnly, Date); err != nil {
		t.Error(err)
	}
	for _, seller := range builtIn() {
		for _, id := range seller.resells {
			if builtIn().first(func(p *provider) bool { return p.id == id }) == nil {
				t.Errorf("%s resells the models of %s, which is not in the table", seller.id, id)
			}
		}
	}
}

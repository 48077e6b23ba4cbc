package main

import (
	"cmp"
	"crypto/tls"
	"crypto/x509"
	"encoding/json"
	"fmt"
	"io"
	"log"
	"net/http"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/org/llm-e2e-action/internal/result"
	"github.com/org/llm-e2e-action/internal/testutil/provider"
)

// clientCommand makes this program the command that llm-e2e runs. It is followed by the number of calls, the bytes of
// each prompt, and the proxy that leads to the provider without llm-e2e, or "" to make no direct calls.
const clientCommand = "model-client"

const providerHost = "api.provider.test"

// timings are the medians, in seconds, of a whole call and of a stream's first byte.
type timings struct{ Whole, FirstByte float64 }

func latency() (string, error) {
	var measured struct{ Direct, Watched timings }
	_, printed, err := watchCalls(300*time.Millisecond, 25, 4000, true)
	if err == nil {
		err = json.Unmarshal(printed, &measured)
	}
	return fmt.Sprintf("%.3f times direct; its first streamed byte %.3f times", measured.Watched.Whole/measured.Direct.Whole,
		measured.Watched.FirstByte/measured.Direct.FirstByte), err
}

func manyCalls() (string, error) {
	m, _, err := watchCalls(0, 10_000, 100_000, false)
	return fmt.Sprintf("%d MB; %v", m.peakBytes/1e6, m), err
}

// owner stands in for the test that provider.ServeHosted expects.
type owner struct {
	testing.TB
	cleanups []func()
}

func (o *owner) Helper()           {}
func (o *owner) Fatal(args ...any) { log.Fatal(args...) }
func (o *owner) Cleanup(f func())  { o.cleanups = append(o.cleanups, f) }

// watchCalls runs the client under model-calls: record, against a scripted provider over HTTPS.
func watchCalls(delay time.Duration, count, promptBytes int, alsoDirect bool) (m measurement, printed []byte, err error) {
	model, servers := provider.New("ok"), &owner{}
	model.Delay = delay
	upstream, ca := provider.ServeHosted(servers, model, providerHost)
	dir, err := os.MkdirTemp("", "benchmark-")
	servers.Cleanup(func() { _ = os.RemoveAll(dir) })
	defer func() {
		for _, cleanup := range slices.Backward(servers.cleanups) {
			cleanup()
		}
	}()
	bundle := filepath.Join(dir, "ca.pem")
	if err = cmp.Or(err, os.WriteFile(bundle, ca, 0o644)); err != nil {
		return m, nil, err
	}
	cmd := exec.Command("llm-e2e", "run", "--model-calls", "record", "--model-endpoints", providerHost, "--junit-input", "report.xml", "--",
		"benchmark", clientCommand, strconv.Itoa(count), strconv.Itoa(promptBytes), map[bool]string{true: upstream}[alsoDirect])
	cmd.Dir, cmd.Env = dir, append(os.Environ(), "HTTPS_PROXY="+upstream, "SSL_CERT_FILE="+bundle, "OPENAI_API_KEY=made-up-key-0123456789")
	done, peak := make(chan struct{}), make(chan int, 1)
	go func() { peak <- watchMemory(cmd.Path, done) }()
	started := time.Now()
	output, err := cmd.CombinedOutput()
	close(done)
	if m.seconds, m.peakBytes = time.Since(started).Seconds(), <-peak; err != nil {
		return m, nil, fmt.Errorf("%w: %s", err, output)
	}
	data, _ := os.ReadFile(filepath.Join(dir, "llm-e2e-results", "result.json"))
	run, err := result.Decode(data)
	if err == nil && len(run.Calls) < count {
		err = fmt.Errorf("%d of %d calls were seen", len(run.Calls), count)
	}
	printed, _ = os.ReadFile(filepath.Join(dir, "timings.json"))
	return m, printed, err
}

func runClient(args []string) error {
	count, _ := strconv.Atoi(args[0])
	promptBytes, _ := strconv.Atoi(args[1])
	proxies := map[string]string{"Watched": os.Getenv("HTTPS_PROXY")}
	kinds := []bool{false}
	if args[2] != "" {
		proxies["Direct"], kinds = args[2], []bool{false, true}
	}
	bundle, err := os.ReadFile(os.Getenv("SSL_CERT_FILE"))
	roots, clients := x509.NewCertPool(), map[string]*http.Client{}
	roots.AppendCertsFromPEM(bundle)
	for name, address := range proxies {
		proxy, _ := url.Parse(address)
		clients[name] = &http.Client{Transport: &http.Transport{Proxy: http.ProxyURL(proxy), TLSClientConfig: &tls.Config{RootCAs: roots}}}
	}
	seconds := map[string][]float64{}
	for i := 0; i < count && err == nil; i++ {
		prompt := strings.Repeat(fmt.Sprintf("Question %05d asks for a capital. ", i), promptBytes/35)
		for name, client := range clients {
			for _, stream := range kinds {
				took, callErr := timeCall(client, prompt, stream)
				key := fmt.Sprint(name, stream)
				seconds[key], err = append(seconds[key], took), cmp.Or(err, callErr)
			}
		}
	}
	medians := map[string]timings{}
	for name := range clients {
		medians[name] = timings{median(seconds[name+"false"]), median(seconds[name+"true"])}
	}
	encoded, _ := json.Marshal(medians)
	return cmp.Or(err, os.WriteFile("timings.json", encoded, 0o644), os.WriteFile("report.xml", []byte(`<testsuite><testcase name="a"/></testsuite>`), 0o644))
}

func median(values []float64) float64 {
	slices.Sort(values)
	return append(values, 0)[len(values)/2]
}

// timeCall returns the time to the end of the reply, or to the first byte of a stream.
func timeCall(client *http.Client, prompt string, stream bool) (float64, error) {
	body := fmt.Sprintf(`{"model": "gpt-4o-mini", "stream": %t, "messages": [{"role": "user", "content": %q}]}`, stream, prompt)
	started := time.Now()
	response, err := client.Post("https://"+providerHost+"/v1/chat/completions", "application/json", strings.NewReader(body))
	if err != nil {
		return 0, err
	}
	defer response.Body.Close()
	_, err = io.CopyN(io.Discard, response.Body, 1)
	firstByte := time.Since(started)
	_, rest := io.Copy(io.Discard, response.Body)
	return map[bool]time.Duration{true: firstByte, false: time.Since(started)}[stream].Seconds(), cmp.Or(err, rest)
}

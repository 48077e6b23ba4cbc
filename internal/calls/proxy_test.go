package calls_test

import (
	"bufio"
	"crypto/x509"
	"encoding/json"
	"encoding/pem"
	"fmt"
	"io"
	"log"
	"net"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/org/llm-e2e-action/internal/calls"
	"github.com/org/llm-e2e-action/internal/result"
	"github.com/org/llm-e2e-action/internal/testutil/provider"
)

var echo = http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
	body, _ := io.ReadAll(r.Body)
	fmt.Fprint(w, r.Host, " ", r.URL.RequestURI(), " ", r.Header.Get("Authorization"), " ", r.Header.Get("X-Forwarded-For"), " ", string(body))
})

func TestARequestArrivesAsItWasSent(t *testing.T) {
	j := start(t, observe, echo)
	got := j.post(hosted+"/a%2Fb?x=1;y", "\x00body", "X-Forwarded-For", "192.0.2.1")
	if want := "200 api.provider.test /a%2Fb?x=1;y Bearer " + key + " 192.0.2.1 \x00body"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestOtherHostsAreTunnelledUntouched(t *testing.T) {
	j := start(t, record, echo)
	response, err := j.client(j.providerCA).Get(otherURL)
	must(t, err)
	response.Body.Close()
	if run, _ := j.finish(); len(run.Calls) != 0 {
		t.Errorf("got %+v", run.Calls)
	}
}

func TestTheProxyNeedsItsPassword(t *testing.T) {
	j := start(t, observe, echo)
	address, err := url.Parse(j.env.Get("HTTPS_PROXY"))
	must(t, err)
	for _, user := range []*url.Userinfo{nil, url.UserPassword("run", "guess")} {
		address.User = user
		j.env = j.env.With("HTTPS_PROXY", address.String())
		for _, target := range []string{hosted, otherURL} {
			if _, err := j.usualClient().Get(target); err == nil || !strings.Contains(err.Error(), "Proxy Authentication Required") {
				t.Errorf("%v got to %s: %v", user, target, err)
			}
		}
	}
}

func TestTheAuthorityIsGoodOnlyForWatchedHostsAndHasNoKeyOnDisk(t *testing.T) {
	j := start(t, observe, echo)
	bundle, err := os.ReadFile(j.env.Get("NODE_EXTRA_CA_CERTS"))
	must(t, err)
	block, rest := pem.Decode(bundle)
	ca, err := x509.ParseCertificate(block.Bytes)
	must(t, err)
	if domains := ca.PermittedDNSDomains; len(rest) > 0 || !ca.PermittedDNSDomainsCritical || len(ca.ExcludedIPRanges) != 2 ||
		!slices.Contains(domains, "api.provider.test") || slices.ContainsFunc(domains, func(d string) bool { return !strings.Contains(d, ".") }) {
		t.Errorf("it permits %v, and is followed by %q", domains, rest)
	}
}

func TestAProviderThatIsNotTrustedOrNotThereGivesNoStatus(t *testing.T) {
	untrusted, gone := httptest.NewUnstartedServer(echo), httptest.NewServer(echo)
	untrusted.Config.ErrorLog = log.New(io.Discard, "", 0)
	untrusted.StartTLS()
	defer untrusted.Close()
	gone.Close()
	for address, cause := range map[string]string{untrusted.URL: "certificate", gone.URL: "refused"} {
		j := start(t, observe, echo, "LLM_BASE_URL="+address)
		reply := ""
		made := j.attempt("a", func() { reply = j.post(j.env.Get("LLM_BASE_URL")+"/chat/completions", "{}") })
		if reply != "no reply" || made[0].Fault != result.Connection || !strings.Contains(made[0].Error, cause) {
			t.Errorf("the client got %q, and the call is %+v", reply, made[0])
		}
	}
}

func TestAClientThatPinsItsRootsIsNamedAndThenTunnelled(t *testing.T) {
	j := start(t, observe, echo)
	client := j.client(j.providerCA)
	if _, err := client.Get(hosted); err == nil {
		t.Fatal("it accepted our certificate")
	}
	// The client may try again before the proxy has read its refusal.
	response, err := client.Get(hosted)
	for tries := 0; err != nil && tries < 100; tries++ {
		response, err = client.Get(hosted)
	}
	must(t, err)
	response.Body.Close()
	if run, _ := j.finish(); len(run.Warnings) != 1 || !strings.Contains(run.Warnings[0], "api.provider.test") {
		t.Errorf("got %q", run.Warnings)
	}
}

func TestAWebSocketPassesThrough(t *testing.T) {
	model := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		conn, buffered, _ := http.NewResponseController(w).Hijack()
		defer conn.Close()
		fmt.Fprint(conn, "HTTP/1.1 101 Switching Protocols\r\nConnection: Upgrade\r\nUpgrade: websocket\r\n\r\n")
		_, _ = io.Copy(conn, buffered)
	}))
	defer model.Close()
	j := start(t, record, echo, "LLM_BASE_URL="+model.URL)
	made := j.attempt("a", func() {
		conn, err := net.Dial("tcp", strings.TrimPrefix(j.env.Get("LLM_BASE_URL"), "http://"))
		must(t, err)
		defer conn.Close()
		fmt.Fprint(conn, "GET /v1/realtime HTTP/1.1\r\nHost: a\r\nConnection: Upgrade\r\nUpgrade: websocket\r\n\r\n")
		reader := bufio.NewReader(conn)
		_, err = http.ReadResponse(reader, nil)
		must(t, err)
		fmt.Fprintln(conn, "ping")
		if line, _ := reader.ReadString('\n'); line != "ping\n" {
			t.Errorf("got %q back", line)
		}
	})
	if len(made) != 1 || !made[0].Succeeded() {
		t.Errorf("got %+v", made)
	}
}

func TestWhichVariablesAreRewritten(t *testing.T) {
	settings := calls.Settings{Mode: result.Observe, Variables: []string{"CHAT_URL", "UNSET_URL"}}
	j := start(t, settings, echo, "OPENAI_BASE_URL=https://gateway.test/v1", "OLLAMA_HOST=0.0.0.0", "CHAT_URL=https://chat.test/api", "APP_URL=http://127.0.0.1:1")
	for name, want := range map[string]string{
		"OPENAI_BASE_URL": `^https://gateway\.test/v1$`, "APP_URL": `:1$`, "ANTHROPIC_BASE_URL": `^$`, "UNSET_URL": `^$`, "HTTP_PROXY": `^$`,
		"OLLAMA_HOST": `^http://127\.0\.0\.1:\d+$`, "CHAT_URL": `^http://127\.0\.0\.1:\d+/api$`, "LLM_E2E_MODEL_HOSTS": `,gateway\.test,`,
	} {
		if got := j.child().env.Get(name); !regexp.MustCompile(want).MatchString(got) {
			t.Errorf("%s is %q", name, got)
		}
	}
}

func TestEndpointsAsUsersTypeThem(t *testing.T) {
	for value, want := range map[string]string{
		"LLM.Example.com": "[llm.example.com] []", "https://llm.example.com:8443/v1": "[llm.example.com] []", "*.example.com": "[*.example.com] []",
		"CHAT_URL": "[] [CHAT_URL]", "${CHAT_URL}": "[] [CHAT_URL]",
		"localhost:11434": "name the variable", "http://llm.example.com": "name the variable", "*": "bad value", "*.com": "bad value",
	} {
		var settings calls.Settings
		err := settings.AddEndpoint(value)
		if got := fmt.Sprint(settings.Hosts, settings.Variables, err); !strings.Contains(got, want) {
			t.Errorf("%s: got %s, want %s", value, got, want)
		}
	}
}

func TestObserveKeepsNoText(t *testing.T) {
	j := start(t, observe, provider.New("wrong,tool,503,empty"))
	for range 4 {
		j.post(chat, question("Capital?", false))
	}
	run, recording := j.finish()
	saved, err := json.Marshal(run)
	must(t, err)
	if found := regexp.MustCompile(`Capital|Berlin|Paris|weather|scripted`).Find(saved); found != nil || recording != "" || run.Usage().Tokens.Input != 300 {
		t.Errorf("%q in %s", found, saved)
	}
}

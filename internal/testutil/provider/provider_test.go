package provider_test

import (
	"crypto/tls"
	"crypto/x509"
	"io"
	"net/http"
	"net/http/httptest"
	"net/url"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/org/llm-e2e-action/internal/testutil/provider"
)

const chatURL = "https://api.provider.test/v1/chat/completions"

func post(p *provider.Provider, body string) *httptest.ResponseRecorder {
	w := httptest.NewRecorder()
	p.ServeHTTP(w, httptest.NewRequest(http.MethodPost, chatURL, strings.NewReader(body)))
	return w
}

func TestScripts(t *testing.T) {
	p := provider.New("quota, 503")
	for i, step := range []struct {
		prompt string
		status int
	}{
		{"", 429}, {"[[a:401,ok]]", 401}, {"[[b:401,ok]]", 401}, {"[[a:401,ok]]", 200},
		{"", 503}, {"", 503}, {"[[a:typo]]", 400},
	} {
		if got := post(p, `{"input":"`+step.prompt+`"}`).Code; got != step.status {
			t.Errorf("call %d has status %d, want %d", i+1, got, step.status)
		}
	}
	if p.Calls() != 6 {
		t.Errorf("counted %d calls, want 6", p.Calls())
	}
	p.SetScript("429,ok")
	if w := post(p, "{}"); w.Header().Get("Retry-After-Ms") != "10" || p.Calls() != 1 {
		t.Errorf("a new script gave %v after %d calls", w.Header(), p.Calls())
	}
}

func TestDelayAndGap(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		p := provider.New("ok")
		p.Delay, p.Gap = time.Minute, time.Second
		start := time.Now()
		post(p, `{"stream":true}`)
		if took := time.Since(start); took != time.Minute+6*time.Second {
			t.Errorf("seven pieces took %v", took)
		}
	})
}

func TestServeHosted(t *testing.T) {
	for _, major := range []int{1, 2} {
		p := provider.New("ok,cut")
		p.Gzip = true
		proxyURL, caPEM := provider.ServeHosted(t, p, "api.provider.test")
		proxy, _ := url.Parse(proxyURL)
		roots := x509.NewCertPool()
		roots.AppendCertsFromPEM(caPEM)
		client := http.Client{Transport: &http.Transport{
			Proxy: http.ProxyURL(proxy), TLSClientConfig: &tls.Config{RootCAs: roots}, ForceAttemptHTTP2: major == 2,
		}}
		for _, cut := range []bool{false, true} {
			response, err := client.Post(chatURL, "application/json", strings.NewReader("{}"))
			if err != nil {
				t.Fatal(err)
			}
			_, err = io.ReadAll(response.Body)
			response.Body.Close()
			if response.ProtoMajor != major || !response.Uncompressed || (err != nil) != cut {
				t.Errorf("HTTP/%d, cut %v: got %s, gzip %v, %v", major, cut, response.Proto, response.Uncompressed, err)
			}
		}
		if _, err := client.Get("https://other.provider.test/"); err == nil || !strings.Contains(err.Error(), "Forbidden") {
			t.Errorf("another host gave %v", err)
		}
	}
}

package githubapi

import (
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"
	"testing"
	"testing/synctest"
	"time"
)

// script answers each request in turn, and succeeds once it runs out.
type script struct {
	replies []scripted
	calls   int
}

type scripted struct {
	status int
	header map[string]string
	body   string
}

func (s *script) RoundTrip(req *http.Request) (*http.Response, error) {
	reply := scripted{status: http.StatusOK, body: "{}"}
	if s.calls < len(s.replies) {
		reply = s.replies[s.calls]
	}
	s.calls++
	recorder := httptest.NewRecorder()
	for name, value := range reply.header {
		recorder.Header().Set(name, value)
	}
	recorder.WriteHeader(reply.status)
	fmt.Fprint(recorder, reply.body)
	resp := recorder.Result()
	resp.Request = req
	return resp, nil
}

func (s *script) run(ctx context.Context) (time.Duration, error) {
	client, err := newClient("http://127.0.0.1", "token", s)
	if err != nil {
		return 0, err
	}
	// go-github leaves an error's body open, so its timer must run out.
	defer time.Sleep(requestTimeout)
	start := time.Now()
	err = Retry(ctx, func(ctx context.Context) error {
		_, _, err := client.Users.Get(ctx, "")
		return err
	})
	return time.Since(start), err
}

func TestRetryWaitsAsTold(t *testing.T) {
	type header = map[string]string
	epoch := time.Date(2000, 1, 1, 0, 0, 0, 0, time.UTC) // where synctest starts
	unix := func(d time.Duration) string { return fmt.Sprint(epoch.Add(d).Unix()) }
	date := func(d time.Duration) string { return epoch.Add(d).Format(http.TimeFormat) }
	spent := func(d time.Duration) header {
		return header{"X-Ratelimit-Remaining": "0", "X-Ratelimit-Reset": unix(d)}
	}
	const secondary = `{"documentation_url": "https://docs.github.com/rest#secondary-rate-limits"}`
	for _, tc := range []struct {
		name    string
		reply   scripted
		seconds float64
		ok      bool
	}{
		{"429 with seconds", scripted{429, header{"Retry-After": "7"}, ""}, 7, true},
		{"503 with a date", scripted{503, header{"Retry-After": date(9 * time.Second)}, "<html>"}, 9, true},
		{"429 with nonsense", scripted{429, header{"Retry-After": "-1"}, ""}, 60, true},
		{"403 until the reset", scripted{403, spent(20 * time.Second), ""}, 21, true},
		{"429 until the reset", scripted{429, spent(20 * time.Second), ""}, 21, true},
		{"reset by the server's clock", scripted{403, header{"X-Ratelimit-Remaining": "0", "X-Ratelimit-Reset": unix(time.Hour), "Date": date(time.Hour - 4*time.Second)}, ""}, 5, true},
		{"Retry-After outranks the reset", scripted{403, header{"X-Ratelimit-Remaining": "0", "X-Ratelimit-Reset": unix(time.Hour), "Retry-After": "2"}, ""}, 2, true},
		{"secondary limit ignores the reset", scripted{403, header{"X-Ratelimit-Remaining": "900", "X-Ratelimit-Reset": unix(time.Hour)}, secondary}, 60, true},
		{"secondary limit with seconds", scripted{403, header{"Retry-After": "3"}, secondary}, 3, true},
		{"reset too far away", scripted{403, spent(time.Hour), ""}, 0, false},
		{"no permission", scripted{403, header{"X-Ratelimit-Remaining": "900", "X-Ratelimit-Reset": unix(time.Second)}, ""}, 0, false},
		{"not found", scripted{404, nil, ""}, 0, false},
		{"not implemented", scripted{501, nil, ""}, 0, false},
		{"not JSON", scripted{200, nil, "<html>"}, 0, false},
	} {
		t.Run(tc.name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				waited, err := (&script{replies: []scripted{tc.reply}}).run(t.Context())
				if waited.Seconds() != tc.seconds || (err == nil) != tc.ok {
					t.Errorf("got %v after %v, want success=%v after %vs", err, waited, tc.ok, tc.seconds)
				}
			})
		})
	}
}

func TestRetryStopsWaitingWhenCancelled(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		ctx, cancel := context.WithCancel(t.Context())
		time.AfterFunc(3*time.Second, cancel)
		waited, err := (&script{replies: []scripted{{status: 429}}}).run(ctx)
		if waited != 3*time.Second || !RateLimited(err) {
			t.Errorf("got %v after %v, want the rate limit after 3s", err, waited)
		}
	})
}

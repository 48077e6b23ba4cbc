package githubapi

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/google/go-github/v60/github"
)

func TestNewClientNamesBadInput(t *testing.T) {
	for _, tc := range []struct{ url, token, want string }{
		{"", "t", "GITHUB_API_URL is not set"},
		{"127.0.0.1:80", "t", `"127.0.0.1:80" is not`},
		{"ftp://127.0.0.1", "t", "is not an http"},
		{"http://127.0.0.1", "Bearer hunter2", "github-token"},
	} {
		_, err := NewClient(tc.url, tc.token)
		if got := fmt.Sprint(err); !strings.Contains(got, tc.want) || strings.Contains(got, "hunter2") {
			t.Errorf("NewClient(%q): got %v, want %q", tc.url, err, tc.want)
		}
	}
}

func TestRedirects(t *testing.T) {
	echo := http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		fmt.Fprintf(w, `{"bio": %q}`, r.Header.Get("Authorization"))
	})
	elsewhere := httptest.NewServer(echo)
	defer elsewhere.Close()
	mux := http.NewServeMux()
	mux.Handle("/echo", echo)
	mux.Handle("/base/users/moved", http.RedirectHandler("/echo", http.StatusFound))
	mux.Handle("/base/users/away", http.RedirectHandler(elsewhere.URL, http.StatusFound))
	mux.Handle("/base/user", http.RedirectHandler("/echo", http.StatusMovedPermanently))
	api := httptest.NewServer(mux)
	defer api.Close()
	client, err := NewClient(api.URL+"/base", "secret\r\n")
	if err != nil {
		t.Fatal(err)
	}

	for login, want := range map[string]string{"moved": "Bearer secret", "away": ""} {
		if user, _, err := client.Users.Get(t.Context(), login); err != nil || user.GetBio() != want {
			t.Errorf("%s: the server saw %q (%v), want %q", login, user.GetBio(), err, want)
		}
	}
	_, _, err = client.Users.Edit(t.Context(), &github.User{})
	if code, _ := Status(err); code != http.StatusMovedPermanently {
		t.Errorf("a write redirected to a read: got %v, want the 301", err)
	}
}

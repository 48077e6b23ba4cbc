package comment

import (
	"context"
	"net/http"
	"strings"

	"github.com/google/go-github/v60/github"

	"github.com/org/llm-e2e-action/internal/github/githubapi"
)

const actionsBot = "github-actions[bot]"

// tokenLogin returns the login that the client's comments appear under. It does not
// guess after a transient failure, since a wrong guess would make a second comment.
func tokenLogin(ctx context.Context, client *github.Client) (string, error) {
	user, _, err := client.Users.Get(ctx, "")
	if user.GetLogin() != "" || githubapi.Transient(err) {
		return user.GetLogin(), err
	}

	// REST does not tell an app who it is, and GITHUB_TOKEN is an app's token.
	endpoint := "graphql"
	if strings.HasSuffix(client.BaseURL.Path, "/api/v3/") {
		endpoint = "../graphql" // Enterprise Server
	}
	req, err := client.NewRequest(http.MethodPost, endpoint, map[string]string{"query": "query { viewer { login } }"})
	if err != nil {
		return "", err
	}
	var reply struct {
		Data struct{ Viewer struct{ Login string } }
	}
	if _, err := client.Do(ctx, req, &reply); githubapi.Transient(err) {
		return "", err
	}
	if app := reply.Data.Viewer.Login; app != "" {
		// GraphQL does not always write the suffix, and without it the name could be a person's.
		return strings.TrimSuffix(app, "[bot]") + "[bot]", nil
	}
	return actionsBot, nil
}

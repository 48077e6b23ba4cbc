package pipeline

import (
	"cmp"
	"os"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/org/llm-e2e-action/internal/result"
	"github.com/org/llm-e2e-action/internal/sys/files"
	"github.com/org/llm-e2e-action/internal/sys/process"
)

// containerVariable is set by the action's image.
const containerVariable = "LLM_E2E_CONTAINER"

// mountedTemp is where the runner mounts runner.temp in the container.
const mountedTemp = "/github/runner_temp"

// withoutSetupGo undoes what actions/setup-go exports for a Go that the container does not have.
func withoutSetupGo(env process.Env) process.Env {
	// Only its old releases export GOROOT.
	if _, err := os.Stat(env.Get("GOROOT")); err != nil {
		env = env.Without("GOROOT")
	}
	if env.Get(containerVariable) != "" && env.Get("GOTOOLCHAIN") == "local" {
		env = env.With("GOTOOLCHAIN", "auto")
	}
	return env
}

// onRunner translates a path under runner.temp back for later steps. The runner translates only what it passes in.
func (p *Pipeline) onRunner(file string) string {
	rest, mounted := strings.CutPrefix(file+"/", mountedTemp+"/")
	if !mounted || p.env.Get(containerVariable) == "" {
		return file
	}
	// The runner keeps _temp beside RUNNER_WORKSPACE, which is the workspace's parent and arrives untranslated.
	return path.Join(cmp.Or(p.env.Get("RUNNER_WORKSPACE"), ".."), "..", "_temp", rest)
}

const useHostAction = " To run on the runner itself, use org/llm-e2e-action/host@v1, which takes the same inputs."

// adviseHostAction explains the two failures that come from running in a container.
func adviseHostAction(run *result.Run, env process.Env) {
	if env.Get(containerVariable) == "" || run.Verdict() == result.Passed {
		return
	}
	var (
		loopback    = regexp.MustCompile(`\blocalhost\b|\b127\.0\.0\.1\b|\[?::1\]?:\d|\b0\.0\.0\.0:`)
		refused     = regexp.MustCompile(`(?i)connection refused|ECONNREFUSED|(?:failed to|couldn't) connect`)
		missingTool = regexp.MustCompile(`(?m)command not found|executable file not found|: not found$|spawn \S+ ENOENT|^make.*: No such file or directory$|status 127\b|(?:requires|needs) (?:go|Python|Node\S*) ?[>v\d]`)
	)
	// SDKs often leave the address out of the error, and then the settings have it.
	localEndpoint := slices.ContainsFunc(env,
		regexp.MustCompile(`^\w*(?:URL|BASE|HOST|ENDPOINT)=.*(?:`+loopback.String()+`)`).MatchString)
	unreachable, lacking := false, false
	consider := func(kind result.Kind, evidence string) {
		unreachable = unreachable ||
			(kind == result.Connection || refused.MatchString(evidence)) && (localEndpoint || loopback.MatchString(evidence))
		lacking = lacking || missingTool.MatchString(evidence)
	}
	for _, problem := range run.Problems {
		consider(problem.Kind, problem.Message+"\n"+problem.Output)
	}
	for _, test := range run.Tests {
		if i := test.Explaining(); test.Status == result.Errored && i >= 0 {
			consider(test.Attempts[i].Kind, test.Attempts[i].Message+"\n"+test.Attempts[i].Output)
		}
	}
	if unreachable {
		run.Warn("The tests ran in a container, where localhost is not the runner, so a " +
			"server that an earlier step started is out of reach." + useHostAction)
	}
	if lacking {
		run.Warn("A tool seems to be missing. The tests ran in a container, which has " +
			"Go, Python and Node but nothing that setup-* steps installed." + useHostAction)
	}
}

// ReturnWorkspace undoes a side effect of running as the container's root:
// later steps, and the next checkout, could not change the files left behind.
func (p *Pipeline) ReturnWorkspace() {
	if p.env.Get(containerVariable) == "" || p.env.Get("GITHUB_WORKSPACE") == "" {
		return
	}
	files.GiveToOwner(p.workspace)
	files.GiveToOwner(mountedTemp)
	if home := p.env.Get("HOME"); home == "/github/home" {
		files.GiveToOwner(home)
	}
}

package cli

import (
	"bufio"
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/org/llm-e2e-action/internal/history"
	"github.com/org/llm-e2e-action/internal/options"
	"github.com/org/llm-e2e-action/internal/report/dashboard"
)

const dashboardUsage = `Usage: llm-e2e dashboard (--history FILE | --history-branch NAME) [--output FILE]

Writes the history as one HTML page that needs no network.

  --history FILE          the file that holds the history
  --history-branch NAME   the branch that holds it; reads GITHUB_REPOSITORY,
                          GITHUB_TOKEN and GITHUB_API_URL
  --output FILE           where to write the page (default standard output)

Exit codes: 0 written, 2 bad usage or no readable history, 3 the page could not be written.
`

func writeDashboard(ctx context.Context, p Process, args []string) int {
	o, output, err := parseDashboardFlags(args)
	if errors.Is(err, flag.ErrHelp) {
		fmt.Fprint(p.Stdout, dashboardUsage)
		return exitPassed
	}
	var h history.History
	if err == nil {
		o.Token = p.Env.Get("GITHUB_TOKEN")
		h, err = p.pipeline(o).History(ctx)
	}
	if err != nil {
		// Standard output is the page, so an annotation must stay out of it.
		p.Stdout = io.Discard
		return p.badUsage(err)
	}
	if err := writeTo(output, p.Stdout, func(w io.Writer) error { return dashboard.Write(w, h) }); err != nil {
		fmt.Fprintln(p.Stderr, "llm-e2e: the page could not be written:", err)
		return exitErrored
	}
	return exitPassed
}

func parseDashboardFlags(args []string) (o options.Options, output string, err error) {
	flags := flag.NewFlagSet("dashboard", flag.ContinueOnError)
	flags.SetOutput(io.Discard)
	flags.StringVar(&o.History, "history", "", "")
	flags.StringVar(&o.HistoryBranch, "history-branch", "", "")
	flags.StringVar(&output, "output", "", "")
	err = flags.Parse(args)
	o.HistoryBranch = strings.TrimPrefix(o.HistoryBranch, "refs/heads/")
	switch {
	case err != nil:
		err = fmt.Errorf("%w; see llm-e2e dashboard --help", err)
	case flags.NArg() > 0:
		err = fmt.Errorf("dashboard takes only flags, and was given %q; name the history with --history", flags.Arg(0))
	case (o.History == "") == (o.HistoryBranch == ""):
		err = errors.New("dashboard needs one history; use either --history FILE or --history-branch NAME")
	case sameFile(o.History, output):
		err = fmt.Errorf("--output %q is the history itself; choose another file", output)
	}
	return o, output, err
}

func sameFile(a, b string) bool {
	first, errA := os.Stat(a)
	second, errB := os.Stat(b)
	return errA == nil && errB == nil && os.SameFile(first, second)
}

// writeTo writes to the file at path, or to stdout if none is named. It writes
// in place, since path may be a device or a link that a rename would replace.
func writeTo(path string, stdout io.Writer, write func(io.Writer) error) error {
	if path == "" || path == "-" {
		return write(stdout)
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return err
	}
	file, err := os.Create(path)
	if err != nil {
		return err
	}
	buffered := bufio.NewWriter(file)
	return errors.Join(write(buffered), buffered.Flush(), file.Close())
}

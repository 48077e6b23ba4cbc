package pipeline

import (
	"fmt"
	"os"
	"path/filepath"

	"github.com/org/llm-e2e-action/internal/report/outputdir"
	"github.com/org/llm-e2e-action/internal/result"
	"github.com/org/llm-e2e-action/internal/sys/process"
)

// startWatching returns the command's environment, which leads its model calls to the watcher if there is one.
func (x *execution) startWatching(env process.Env, scratch string) (process.Env, error) {
	switch {
	case x.watcher == nil:
		return env, nil
	case x.options.Calls.Mode == result.Replay:
		fmt.Fprintf(x.log, "llm-e2e: this is a replay: the answers come from %s, and no model is called\n",
			x.options.Calls.Replay)
	default:
		// An earlier run's recording must not pass for this one's.
		_ = os.Remove(filepath.Join(x.options.OutputDir, outputdir.Recording))
	}
	return x.watcher.Start(env, scratch)
}

func (x *execution) finishWatching(run *result.Run) {
	if x.watcher == nil {
		return
	}
	x.watcher.Finish(run)
	if write := x.watcher.Recording(run.Tests); write != nil {
		if err := outputdir.WriteRecording(x.options.OutputDir, write); err != nil {
			run.Problems = append(run.Problems, result.Problem{
				Kind: result.Setup, Message: x.line("could not write the recording: " + err.Error()),
			})
		}
	}
}

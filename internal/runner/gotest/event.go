package gotest

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"io"
)

// An event is one line of `go test -json`; see `go doc test2json`.
type event struct {
	Action  string
	Package string
	Test    string
	Elapsed float64
	Output  string
	// OutputType is set from Go 1.27 on: "frame", "error" or "error-continue".
	OutputType  string
	ImportPath  string
	FailedBuild string
	Key, Value  string
}

// Go cuts output into events of about 1 KiB, so a far longer line is not one.
const longestEvent = 64 << 10

// readEvents calls handle with each line of r. A line that is not an event,
// such as older versions print for a failed build, has an empty Action.
func readEvents(r io.Reader, handle func(e event, line []byte)) error {
	lines := bufio.NewReaderSize(r, longestEvent)
	for {
		line, err := lines.ReadSlice('\n')
		if len(line) > 0 {
			var e event
			if !bytes.HasPrefix(line, []byte("{")) || json.Unmarshal(line, &e) != nil {
				e = event{}
			}
			handle(e, line)
		}
		if errors.Is(err, io.EOF) {
			return nil
		}
		if err != nil && !errors.Is(err, bufio.ErrBufferFull) {
			return err
		}
	}
}

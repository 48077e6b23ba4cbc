// Command benchmark times llm-e2e beside its peers. scripts/benchmark starts it.
package main

import (
	"fmt"
	"log"
	"os"
	"strings"
	"time"
)

const (
	goTest    = "go test -count=1 ./..."
	pytest    = "pytest -q -p no:cacheprovider -p no:flaky"
	ours      = "llm-e2e run -- "
	gotestsum = "gotestsum --rerun-fails --rerun-fails-max-failures 1000 --packages ./... -- -count=1"
	// The plugin flaky is off, because it would keep pytest-rerunfailures from retrying.
	rerunfailures = pytest + " --reruns 2"
	fifth         = 200 * time.Millisecond
)

// A row is one line of the table.
type row struct {
	name    string
	measure func() (string, error)
}

var rows = []row{
	{"Go, 200 instant tests in 4 packages, a quarter failing once", func() (string, error) {
		s := suite{files: 4, tests: 50, failEvery: 4}
		// A run this short varies by a fifth, so a median of few would hide which side of the target it is on.
		m, err := s.compare(61, goTest, ours+goTest)
		if err != nil {
			return "", err
		}
		peer, err := s.compare(11, ours+goTest, gotestsum)
		return fmt.Sprintf("%v: %.2f times plain (%v), %.1f times faster than gotestsum (%v against %v)",
			m[1], m[1].over(m[0]), m[0], peer[1].over(peer[0]), peer[0], peer[1]), err
	}},
	{"Go, 40 tests of 200 ms, a quarter failing once", func() (string, error) {
		m, err := suite{files: 1, tests: 40, each: fifth, failEvery: 4}.compare(3, goTest, ours+goTest, gotestsum)
		return fmt.Sprintf("%v: %.2f times plain (%v); gotestsum %.2f times", m[1], m[1].over(m[0]), m[0], m[2].over(m[0])), err
	}},
	{"Go, 5 s without a failure", func() (string, error) {
		return overhead(suite{files: 1, tests: 25, each: fifth}, goTest, goTest, "plain")
	}},
	{"pytest, 5 s without a failure", func() (string, error) {
		return overhead(suite{python: true, files: 1, tests: 25, each: fifth}, pytest, pytest, "plain")
	}},
	{"pytest, 40 tests of 200 ms, a quarter failing once", func() (string, error) {
		return overhead(suite{python: true, files: 1, tests: 40, each: fifth, failEvery: 4}, pytest, rerunfailures, "pytest-rerunfailures")
	}},
	{"Go, 50,000 tests and 500 MB of output, a tenth failing once", func() (string, error) {
		s := suite{files: 10, tests: 500, output: 10_000, failEvery: 10, table: true}
		small, err := s.compare(3, ours+goTest+" -v")
		if err != nil {
			return "", err
		}
		s.tests *= 10
		large, err := s.compare(3, ours+goTest+" -v")
		return fmt.Sprintf("%v, %.1f times as long as a tenth of it (%v); %d MB in our processes", large[0], large[0].over(small[0]), small[0], large[0].peakBytes/1e6), err
	}},
	{"parallel-attempts: Go, 8 parallel tests of 2 s; one fails once, one twice", func() (string, error) {
		const command = goTest + " -parallel 8 -p 2"
		s := suite{files: 1, tests: 8, each: 2 * time.Second, failEvery: 4, failTwice: true, parallel: true}
		m, err := s.compare(3, ours+command, "llm-e2e run --parallel-attempts -- "+command)
		return fmt.Sprintf("%v and %d attempts, against %v and %d in turn", m[1], m[1].attempts, m[0], m[0].attempts), err
	}},
	{"model-calls: a call of 300 ms over HTTPS", latency},
	{"model-calls: 10,000 calls with prompts of 100 kB", manyCalls},
}

func overhead(s suite, command, peer, peerName string) (string, error) {
	m, err := s.compare(5, peer, ours+command)
	return fmt.Sprintf("%v: %+.1f%% against %s (%v)", m[1], 100*(m[1].over(m[0])-1), peerName, m[0]), err
}

func main() {
	if len(os.Args) > 1 && os.Args[1] == clientCommand {
		if err := runClient(os.Args[2:]); err != nil {
			log.Fatal(err)
		}
		return
	}
	fmt.Println("| Work | Measured |\n|---|---|")
	for _, r := range rows {
		if len(os.Args) > 1 && !strings.Contains(r.name, os.Args[1]) {
			continue
		}
		figures, err := r.measure()
		if err != nil {
			log.Fatalf("%s: %v", r.name, err)
		}
		fmt.Printf("| %s | %s |\n", r.name, figures)
	}
}

package junit

import (
	"fmt"
	"strings"
	"testing"
)

func TestASmallReportCannotStandForAHugeOne(t *testing.T) {
	const counted = `<testcase><property name="attempts" value="100"/></testcase>`
	for want, report := range map[string]string{
		"more attributes than the limit": "<testsuite" + strings.Repeat(` a='>'`, maxTagAttributes+1) + "/>",
		"suite's name on each testcase":  `<testsuite name="` + strings.Repeat("n", 1<<20) + `">` + strings.Repeat("<testcase/>", 200) + "</testsuite>",
		"more attempts than the limit":   `<testsuites name="` + runSuite + `">` + strings.Repeat(counted, maxAttempts/100+1) + "</testsuites>",
	} {
		if _, err := Parse(strings.NewReader(report)); !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

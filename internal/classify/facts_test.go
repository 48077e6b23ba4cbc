package classify_test

import (
	"regexp"
	"testing"

	"github.com/org/llm-e2e-action/internal/classify"
	"github.com/org/llm-e2e-action/internal/result"
)

func explained(facts classify.Facts, retried ...result.Kind) (attempt result.Attempt) {
	facts.Explain(&attempt, classify.Patterns{}, retried)
	return attempt
}

func ofGo(entries []classify.Entry) result.Attempt {
	return explained(classify.Facts{Go: &classify.GoFailure{Entries: entries}})
}

func ofRaised(raised []classify.Exception) result.Attempt {
	return explained(classify.Facts{Raised: raised})
}

func ofReport(report classify.Report) result.Attempt {
	return explained(classify.Facts{Reported: []classify.Report{report}})
}

func TestTheGraverFailureWinsWhateverItsSourceAndOrder(t *testing.T) {
	sources := []func(facts *classify.Facts, kind result.Kind, message string){
		func(f *classify.Facts, kind result.Kind, _ string) {
			f.Declared = append(f.Declared, classify.Cause{Kind: kind})
		},
		func(f *classify.Facts, _ result.Kind, message string) {
			f.Raised = append(f.Raised, classify.Exception{Classes: []string{"Error"}, Message: message})
		},
		func(f *classify.Facts, _ result.Kind, message string) {
			if f.Go == nil {
				f.Go = &classify.GoFailure{}
			}
			f.Go.Entries = append(f.Go.Entries, classify.Entry{Text: message, Level: classify.LevelError})
		},
		func(f *classify.Facts, _ result.Kind, message string) {
			f.Reported = append(f.Reported, classify.Report{Error: true, Message: message})
		},
	}
	// A server error is no graver than a rate limit, but only the rate limit would be retried.
	for want, message := range map[result.Kind]string{result.Auth: "status 401", result.Server: "status 503"} {
		for i, graver := range sources {
			for j, lesser := range sources {
				var before, after classify.Facts
				graver(&before, want, message)
				lesser(&before, result.RateLimit, "status 429")
				lesser(&after, result.RateLimit, "status 429")
				graver(&after, want, message)
				for _, facts := range []classify.Facts{before, after} {
					if got := explained(facts, result.Assertion, result.RateLimit).Kind; got != want {
						t.Errorf("sources %d and %d: got %s, want %s", i, j, got, want)
					}
				}
			}
		}
	}
}

func TestAFailureWithoutFactsIsNotAnAssertion(t *testing.T) {
	if got := explained(classify.Facts{}); got.Outcome != result.OutcomeErrored || got.Kind != result.Unknown {
		t.Errorf("got %+v", got)
	}
}

func TestAPatternOnOneJUnitElementDoesNotExcuseAnother(t *testing.T) {
	var attempt result.Attempt
	facts := classify.Facts{Reported: []classify.Report{{Message: "wrong tone"}, {Error: true, Message: "status 503"}}}
	facts.Explain(&attempt, classify.Patterns{Assertion: []*regexp.Regexp{regexp.MustCompile("wrong tone")}}, nil)
	if attempt.Kind != result.Server {
		t.Errorf("got %+v", attempt)
	}
}

package redact

import "github.com/org/llm-e2e-action/internal/result"

// Run masks secrets in every text of a run that was read from a file.
func (r Redactor) Run(run *result.Run) {
	mask := func(texts ...*string) {
		for _, s := range texts {
			*s = r.String(*s)
		}
	}
	mask(&run.Leg, &run.Command, &run.Directory)
	for i := range run.Tests {
		test := &run.Tests[i]
		mask(&test.Suite, &test.Name, &test.Leg, &test.Stopped, &test.Reproduce)
		for j := range test.Attempts {
			test.Attempts[j].MapText(r.String)
		}
	}
	for i := range run.Problems {
		mask(&run.Problems[i].Suite, &run.Problems[i].Message, &run.Problems[i].Output)
	}
	for i := range run.ClosedGates {
		mask(&run.ClosedGates[i].Message)
	}
	for i := range run.Warnings {
		mask(&run.Warnings[i])
	}
}

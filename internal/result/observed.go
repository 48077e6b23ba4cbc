package result

// Observed is what a test itself reported during one attempt, through llmtest or a client.
type Observed struct {
	Checks []Check `json:"checks,omitempty"`
	// Answers are the texts that the checks were run on, in order.
	Answers  []string `json:"answers,omitempty" text:"answer"`
	Tokens   Tokens   `json:"tokens,omitzero"`
	Requests Requests `json:"requests,omitzero"`
}

// Tokens counts what the model read and wrote.
type Tokens struct {
	Input  int `json:"input"`
	Output int `json:"output"`
}

// Add returns the sum of both counts.
func (t Tokens) Add(more Tokens) Tokens { return Tokens{t.Input + more.Input, t.Output + more.Output} }

// Total is the tokens in and out together.
func (t Tokens) Total() int { return t.Input + t.Output }

// Requests describes requests that were sent again when the reply was empty.
type Requests struct {
	// Successful counts calls that gave a reply; Failed, empty replies and errors.
	Successful int `json:"successful"`
	Failed     int `json:"failed"`
	// Timed counts requests. Their times, which include their retries, add up to Seconds.
	Timed      int     `json:"timed"`
	Seconds    float64 `json:"seconds"`
	MinSeconds float64 `json:"min_seconds"`
	MaxSeconds float64 `json:"max_seconds"`
}

// Add returns the figures of both sets of requests together.
func (r Requests) Add(more Requests) Requests {
	if r.Timed == 0 || more.Timed > 0 && more.MinSeconds < r.MinSeconds {
		r.MinSeconds = more.MinSeconds
	}
	return Requests{
		r.Successful + more.Successful, r.Failed + more.Failed, r.Timed + more.Timed,
		r.Seconds + more.Seconds, r.MinSeconds, max(r.MaxSeconds, more.MaxSeconds),
	}
}

// A Check is one validator's finding. One that failed but is not required is a warning.
type Check struct {
	Name     string `json:"name"`
	Passed   bool   `json:"passed"`
	Required bool   `json:"required"`
	Reason   string `json:"reason,omitempty"`
}

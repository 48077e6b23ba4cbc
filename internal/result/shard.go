package result

import "fmt"

// MaxShards is the most jobs that a matrix can have.
const MaxShards = 256

// A Shard is one part of a split suite. The zero value is the whole suite.
type Shard struct {
	// Index counts from 1.
	Index int `json:"index"`
	Count int `json:"count"`
	// Plan is a digest of which shard each test was given to. Shards with the
	// same plan ran every test exactly once between them. It is empty if no test was listed.
	Plan string `json:"plan,omitempty"`
}

func (s Shard) String() string { return fmt.Sprintf("%d/%d", s.Index, s.Count) }

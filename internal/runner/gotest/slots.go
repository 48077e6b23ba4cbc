package gotest

// slots keeps the test binaries of all processes within the user's -p. The
// first process starts out holding every slot.
type slots struct {
	free chan struct{}
	// lent is how many the first process has given up.
	lent int
}

func newSlots(p int) *slots { return &slots{free: make(chan struct{}, p)} }

// firstProcessNeeds frees what the first process cannot use, with so many packages unfinished.
// Only the first process's goroutine calls it.
func (s *slots) firstProcessNeeds(unfinished int) {
	for ; s.lent < cap(s.free)-max(unfinished, 0); s.lent++ {
		s.free <- struct{}{}
	}
}

func (s *slots) take() (release func()) {
	<-s.free
	return func() { s.free <- struct{}{} }
}

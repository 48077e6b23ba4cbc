package gotest

// slots keeps the test binaries of all launches within the user's -p. The
// first launch starts out holding every slot.
type slots struct {
	free chan struct{}
	// lent is how many the first launch has given up.
	lent int
}

func newSlots(p int) *slots { return &slots{free: make(chan struct{}, p)} }

// firstLaunchNeeds frees what the first launch cannot use, with so many packages unfinished.
// Only the first launch's goroutine calls it.
func (s *slots) firstLaunchNeeds(unfinished int) {
	for ; s.lent < cap(s.free)-max(unfinished, 0); s.lent++ {
		s.free <- struct{}{}
	}
}

func (s *slots) take() (release func()) {
	<-s.free
	return func() { s.free <- struct{}{} }
}

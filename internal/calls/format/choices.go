package format

// A choiceSet follows the alternative answers that share a stream. Its zero value is empty.
type choiceSet struct {
	finished map[int64]bool
	open     int
}

// note records a part of a choice. A finished choice stays so, since Azure sends its filter's results afterwards.
func (c *choiceSet) note(index int64, finishes bool) {
	if c.finished == nil {
		c.finished = map[int64]bool{}
	}
	finished, seen := c.finished[index]
	if !seen {
		c.open++
	}
	if finishes && !finished {
		c.open--
	}
	c.finished[index] = finished || finishes
}

func (c *choiceSet) allFinished() bool { return len(c.finished) > 0 && c.open == 0 }

package history

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
)

// LegFor returns the name under which a step's runs are kept. That is its leg's own name, unless several steps of one
// workflow run have shared it. The first of them then keeps it, and the others get "NAME #2" and so on.
func (h History) LegFor(name string, from Origin) string {
	if from.Step == "" {
		return name
	}
	family := h.family(name)
	for _, isOurs := range []func([]Run) bool{
		func(runs []Run) bool {
			return slices.ContainsFunc(runs, func(run Run) bool {
				return run.WorkflowRun == from.WorkflowRun && run.Step == from.Step
			})
		},
		func(runs []Run) bool { return runs[len(runs)-1].Step == from.Step },
	} {
		if i := slices.IndexFunc(family, func(member string) bool { return isOurs(h.Legs[member].Runs) }); i >= 0 {
			return family[i]
		}
	}
	// A step that has the name to itself keeps its history when it is edited.
	if active := h.active(family); len(active) == 1 && !slices.ContainsFunc(h.Legs[active[0]].Runs, func(run Run) bool {
		return run.WorkflowRun == from.WorkflowRun && run.Step != ""
	}) {
		return active[0]
	}
	unused := name
	for n := 2; slices.Contains(family, unused); n++ {
		unused = fmt.Sprintf("%s #%d", name, n)
	}
	return unused
}

// family lists the legs that have runs and are called name, with or without a number.
func (h History) family(name string) []string {
	numbered := regexp.MustCompile(`^ #\d+$`)
	return slices.DeleteFunc(slices.Sorted(maps.Keys(h.Legs)), func(member string) bool {
		related := member == name ||
			len(member) > len(name) && member[:len(name)] == name && numbered.MatchString(member[len(name):])
		return !related || len(h.Legs[member].Runs) == 0
	})
}

// active lists the members that took part in the family's last two workflow runs. The very last may not have ended.
func (h History) active(family []string) []string {
	if len(family) < 2 {
		return family
	}
	last := func(member string) Run { return h.Legs[member].Runs[len(h.Legs[member].Runs)-1] }
	latest := h.Legs[slices.MaxFunc(family, func(a, b string) int { return last(a).Recorded.Compare(last(b).Recorded) })].Runs
	latest = latest[max(len(latest)-2, 0):]
	return slices.DeleteFunc(slices.Clone(family), func(member string) bool {
		return !slices.ContainsFunc(latest, func(run Run) bool { return run.WorkflowRun == last(member).WorkflowRun })
	})
}

package scenarios

import "testing"

func TestHistory(t *testing.T) { runScripts(t, "history", withGoSupport) }
func TestMatrix(t *testing.T)  { runScripts(t, "matrix", withGoSupport) }

// Package workflow runs real workflows through act, against a fake GitHub on
// loopback. Its tests need the build tag workflow, and docker and act on PATH:
//
//	../shared/tools/containers go test -tags=workflow ./test/workflow
package workflow

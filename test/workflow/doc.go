// Package workflow runs real workflows through act, against a fake GitHub on
// loopback. Local stand-ins answer for setup-go and the artifact actions, so
// results pass between jobs as files. The tests need the build tag workflow,
// and docker and act on PATH:
//
//	../shared/tools/containers go test -tags=workflow ./test/workflow
package workflow

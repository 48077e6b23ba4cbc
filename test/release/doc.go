// Package release rehearses a release in scratch repositories, and tests how the
// host action gets its binary from one. Downloads go to a server on loopback.
// The tests need Linux and the build tag release; scripts/test-release runs them.
package release

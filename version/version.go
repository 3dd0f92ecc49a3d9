// Package version holds Nigari's own version. The core version that
// required_version and state files see stays upstream's.
package version

// Number is the release that this tree builds.
const Number = "0.3.0"

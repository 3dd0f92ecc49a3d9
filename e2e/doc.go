// Package e2e tests bin/tofu and bin/tofu-stock as a user runs them. "make test"
// builds both first. The scripts are in ../testdata; see docs/patches.md.
package e2e

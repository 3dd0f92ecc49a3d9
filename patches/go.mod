// The Go files below compile only inside OpenTofu's tree. This file keeps them
// out of "./..." and "go mod tidy" at the top.
module patches

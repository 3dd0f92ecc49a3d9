// SPDX-License-Identifier: MPL-2.0

package dag

import "github.com/opentofu/opentofu/internal/tfdiags"

// TestWalk stands in for Walk in a binary that is built with the tag adversary. It is nil in any other.
var TestWalk func(*AcyclicGraph, WalkFunc) tfdiags.Diagnostics

// SPDX-License-Identifier: MPL-2.0

package tofu

import "math"

// workersFor returns how many vertices of one graph are worth visiting at once.
// More would only queue for the walk's parallelism.
func workersFor(walker GraphWalker) int {
	if limited, ok := walker.(*ContextGraphWalker); ok && limited.Context != nil {
		return 2 * min(cap(limited.Context.parallelSem), math.MaxInt/2)
	}
	return 0
}

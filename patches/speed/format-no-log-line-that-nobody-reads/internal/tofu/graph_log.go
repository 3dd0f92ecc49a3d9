// SPDX-License-Identifier: MPL-2.0

package tofu

import "github.com/opentofu/opentofu/internal/dag"

// lazyName is a vertex's name, which is built only if a log line is.
type lazyName struct {
	vertex dag.Vertex
}

func (n lazyName) String() string {
	return dag.VertexName(n.vertex)
}

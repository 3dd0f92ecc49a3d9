// SPDX-License-Identifier: MPL-2.0

package views

import "github.com/opentofu/opentofu/internal/terminal"

// Streams are for the commands whose output is made outside this package.
func (v *View) Streams() *terminal.Streams {
	return v.streams
}

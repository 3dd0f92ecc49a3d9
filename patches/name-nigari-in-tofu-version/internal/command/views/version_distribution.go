// SPDX-License-Identifier: MPL-2.0

package views

// Distribution names the patch set that this binary is built with, if any.
var Distribution string

func (v *VersionMixed) printDistribution() {
	if Distribution != "" {
		_, _ = v.view.streams.Println("with " + Distribution)
	}
}

// SPDX-License-Identifier: MPL-2.0

package main

import (
	"nigari/version"

	"github.com/opentofu/opentofu/internal/command/views"
)

func init() {
	views.Distribution = "Nigari v" + version.Number
}

// SPDX-License-Identifier: MPL-2.0

package configs

import (
	"nigari/configs/secrets"

	"github.com/hashicorp/hcl/v2"
)

// Secrets holds where secret values are written. There is one for the process,
// because a command loads its configuration several times and with several
// parsers, and the renderer knows a file by its name alone.
var Secrets secrets.Ledger

// RecordValues notes the values of a .tfvars file, any of which may be a secret.
func RecordValues(values hcl.Attributes) {
	for name, attr := range values {
		Secrets.RecordValue(name, attr.Expr)
	}
}

// SPDX-License-Identifier: MPL-2.0

package logging

import (
	"io"

	"github.com/hashicorp/go-hclog"
)

// unlessOff returns io.Discard while logging is off. The log package then skips
// the formatting of each line, where hclog would drop it only afterwards.
func unlessOff(w io.Writer) io.Writer {
	if logger.GetLevel() == hclog.Off {
		return io.Discard
	}
	return w
}

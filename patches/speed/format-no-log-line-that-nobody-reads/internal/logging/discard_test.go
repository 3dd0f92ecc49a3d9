// SPDX-License-Identifier: MPL-2.0

package logging

import (
	"bytes"
	"io"
	"testing"

	"github.com/hashicorp/go-hclog"
)

func TestLinesAreDiscardedOnlyWhileLoggingIsOff(t *testing.T) {
	defer logger.SetLevel(logger.GetLevel())
	var sink bytes.Buffer
	for level, want := range map[hclog.Level]io.Writer{hclog.Off: io.Discard, hclog.Error: &sink, hclog.Trace: &sink} {
		logger.SetLevel(level)
		if got := unlessOff(&sink); got != want {
			t.Errorf("at the level %s, lines go to a %T", level, got)
		}
	}
}

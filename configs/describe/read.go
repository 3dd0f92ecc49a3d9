package describe

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
)

// read returns the interface in a file that -json wrote.
func read(name string) (*Interface, hcl.Diagnostics) {
	text, err := os.ReadFile(name)
	if err != nil {
		return nil, hcl.Diagnostics{{Severity: hcl.DiagError, Summary: "Cannot read the earlier interface", Detail: fmt.Sprintf(
			"-diff needs a folder or a file to compare with: %s.\n\nName the folder of the earlier module. "+
				"Or write a file, before the module changes, with:\n  tofu interface -json -no-origins > FILE\n\n%s", err, checkOutTag)}}
	}
	in, err := parse(text)
	if err != nil {
		return nil, hcl.Diagnostics{{Severity: hcl.DiagError, Summary: "File holds no interface", Detail: fmt.Sprintf(
			"%s cannot be compared with, because %s.\n\n-diff takes a file that was written with:\n  tofu interface -json > FILE", name, err)}}
	}
	return in, nil
}

// parse quotes nothing from a foreign file, which may be a state or a plan with secrets in it.
func parse(text []byte) (*Interface, error) {
	text = bytes.TrimPrefix(text, []byte("\ufeff"))
	switch {
	case bytes.HasPrefix(text, []byte{0xff, 0xfe}) || bytes.HasPrefix(text, []byte{0xfe, 0xff}):
		return nil, errors.New("it is saved as UTF-16, as by > in Windows PowerShell. Save it as UTF-8")
	case len(bytes.TrimSpace(text)) == 0:
		return nil, errors.New("it is empty")
	case jsonNestsTooDeeply(text):
		return nil, errTooDeep
	case !json.Valid(text):
		return nil, errors.New("it is not JSON")
	}
	var in Interface
	err := json.Unmarshal(text, &in)
	switch {
	case in.FormatVersion == "" || in.Variables == nil || in.Fixed == nil || in.Outputs == nil:
		return nil, errors.New(`it lacks one of "format_version", "variables", "fixed" and "outputs"`)
	case !strings.HasPrefix(in.FormatVersion, "1."):
		return nil, fmt.Errorf("its format_version is %q, and this release reads 1.x", in.FormatVersion)
	case err != nil || holdsNull(in.Variables) || holdsNull(in.Outputs) || holdsNull(in.Fixed) || holdsNull(in.LeftOut) || holdsNull(in.LeftOutOutputs),
		holdsNull(in.Resources) || holdsNull(in.ArgumentBlocks) || !in.Valid(),
		slices.ContainsFunc(slices.Collect(maps.Values(in.ArgumentBlocks)), func(b *argumentBlock) bool { return holdsNull(b.Variables) }):
		return nil, errors.New("one of its fields has the wrong type")
	case slices.ContainsFunc(in.expressions(), nestsTooDeeply):
		return nil, errTooDeep
	}
	return &in, nil
}

func holdsNull[T *variable | *withheld | *output | *resource | *argumentBlock](all map[string]T) bool {
	return slices.Contains(slices.Collect(maps.Values(all)), nil)
}

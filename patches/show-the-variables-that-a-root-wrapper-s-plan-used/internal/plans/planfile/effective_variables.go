// SPDX-License-Identifier: MPL-2.0

package planfile

import (
	"archive/zip"
	"encoding/json"
	"errors"
	"io"
	"io/fs"

	"github.com/opentofu/opentofu/internal/plans"
)

// effectiveVariablesFilename holds Plan.EffectiveVariables as a JSON object. It
// is absent if there are none, and stock's reader passes over it.
const effectiveVariablesFilename = "nigari-variables"

// writePlanEntries writes the plan to the open entry tfplan, and then ours.
func writePlanEntries(plan *plans.Plan, tfplan io.Writer, zw *zip.Writer) error {
	if err := writeTfplan(plan, tfplan); err != nil || len(plan.EffectiveVariables) == 0 {
		return err
	}
	w, err := zw.Create(effectiveVariablesFilename)
	if err != nil {
		return err
	}
	return json.NewEncoder(w).Encode(plan.EffectiveVariables)
}

func (r *Reader) readEffectiveVariables(plan *plans.Plan) error {
	text, err := fs.ReadFile(r.zip, effectiveVariablesFilename)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	if err != nil {
		return errUnusable(err)
	}
	return json.Unmarshal(text, &plan.EffectiveVariables)
}

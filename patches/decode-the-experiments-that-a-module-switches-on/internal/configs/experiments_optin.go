// SPDX-License-Identifier: MPL-2.0

package configs

import (
	"slices"

	nigari "nigari/experiments"

	"github.com/hashicorp/hcl/v2"

	"github.com/opentofu/opentofu/internal/experiments"
)

// decodeOptIn records a top-level block, and the flags in it if it can hold any.
func (f *File) decodeOptIn(block *hcl.Block) hcl.Diagnostics {
	f.Nigari.blocks = append(f.Nigari.blocks, block)
	if block.Type != "terraform" && block.Type != "language" {
		return nil
	}
	keywords, diags := nigari.Decode(block)
	f.Nigari.flags = append(f.Nigari.flags, keywords...)
	return diags
}

// activateExperiments unites the flags of all files. Without any,
// ActiveExperiments stays nil.
func (m *Module) activateExperiments(primary, override []*File) {
	for _, file := range slices.Concat(primary, override) {
		for _, keyword := range file.Nigari.flags {
			m.ActiveExperiments = experiments.SetUnion(m.ActiveExperiments, experiments.NewSet(experiments.Experiment(keyword)))
		}
	}
}

// Enables reports whether the module has opted in to an experiment.
func (m *Module) Enables(keyword nigari.Keyword) bool {
	return m != nil && m.ActiveExperiments.Has(experiments.Experiment(keyword))
}

// fileNotes is what Nigari's patches keep of one file: its flags, and its top-level blocks as they were parsed.
type fileNotes struct {
	flags  []nigari.Keyword
	blocks hcl.Blocks
}

// withoutOurKeywords leaves the keywords that are upstream's to refuse.
func withoutOurKeywords(exprs []hcl.Expression) []hcl.Expression {
	return slices.DeleteFunc(slices.Clone(exprs), nigari.Handles)
}

package contents

import (
	"cmp"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty/function"

	"nigari/configs/inherit"
	"nigari/configs/internal/source"
	"nigari/configs/secrets"
)

// Reader reads a module and all below it.
type Reader struct {
	top   *site
	sites map[string]*site // by address

	sources     map[string]*hcl.File
	functions   map[string]function.Function
	ledger      *secrets.Ledger
	withSecrets bool

	// traced holds the variables that the interface follows from one of the top module's
	// own. Their defaults and rules are compared there, whichever layer has them.
	traced map[Part]bool

	secrets         map[placed]secrecy
	secretVariables map[*inherit.Variable]secrecy

	forAll    *evaluator // that of the top module, for any caller
	byDefault *evaluator // that of the top module, for a caller who sets only what is required

	// secretConditions holds the conditions that read a secret, and the locals behind them. Their strings may be secrets too.
	secretConditions map[placed]bool

	// options are kept for [Reader.WithEarlierNames].
	options Options

	record *Record
	gaps   map[Part]gaps

	// These only save work.
	summaries  map[followed]summary
	fileHashes map[string]fileHash
}

// Options are what a Reader needs besides the module.
type Options struct {
	Files     map[string]*hcl.File
	Functions map[string]function.Function // those whose results are the same on any machine
	Secrets   *secrets.Ledger

	// Traced holds the variables that the interface follows from one of the top module's own, as var.NAME.
	Traced map[Part]bool

	// WithSecrets lets the fingerprints cover secrets too. The record must then stay in memory.
	WithSecrets bool

	// earlierNames is the argument of [Reader.WithEarlierNames].
	earlierNames map[Part]string
}

// Read makes the record of a module.
func Read(top *source.Module, o Options) *Reader {
	r := FindSecrets(top, o)
	values := r.evaluators()
	r.forAll, r.byDefault = values.forAll, values.byDefault
	r.module(r.top, values)
	return r
}

// FindSecrets returns a Reader without a record, which is enough for [Reader.ReadsSecret].
func FindSecrets(top *source.Module, o Options) *Reader {
	r := &Reader{
		sites: map[string]*site{}, sources: o.Files, functions: o.Functions, ledger: o.Secrets, withSecrets: o.WithSecrets, traced: o.Traced,
		secrets: map[placed]secrecy{}, secretVariables: map[*inherit.Variable]secrecy{}, gaps: map[Part]gaps{},
		summaries: map[followed]summary{}, fileHashes: map[string]fileHash{}, secretConditions: map[placed]bool{},
		record: &Record{Modules: map[string]*Module{}, Providers: map[string]string{}, Engines: map[string]string{}},
	}
	r.options = o
	r.top = newSite(top, nil, nil, r.sites)
	for _, s := range r.sites {
		r.findSecrets(s)
	}
	for _, s := range r.sites {
		r.findSecretConditions(s)
	}
	return r
}

// WithEarlierNames reads the module again, for a comparison with a release in which some variables had other names.
// The fingerprints then use those, so that a rename changes none. names holds them by the module and the later name.
func (r *Reader) WithEarlierNames(names map[Part]string) *Reader {
	o := r.options
	o.earlierNames = names
	return Read(r.top.Module, o)
}

// recordedName returns the name that stands in a fingerprint for var.NAME of a module.
func (r *Reader) recordedName(at *site, name string) string {
	if v := at.Variables[name]; v != nil && at.caller == nil {
		name = v.CurrentName()
	}
	return cmp.Or(r.options.earlierNames[Part{at.address, name}], name)
}

// Record returns what was read.
func (r *Reader) Record() Record {
	return *r.record
}

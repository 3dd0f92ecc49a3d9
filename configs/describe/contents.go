package describe

import (
	"nigari/configs/internal/contents"
	"nigari/configs/internal/source"
)

// addContents adds what lies behind a finished interface: the record of the module's
// contents, and what each step reads through the outputs of calls. withSecrets lets
// secrets be compared, and the result must then not be written.
func (d *describer) addContents(in *Interface, m *source.Module, withSecrets bool) {
	traced := map[contents.Part]bool{}
	for _, v := range in.Variables {
		for _, reached := range v.reached {
			traced[contents.VariableParts(reached.Module, reached.Name)[0]] = true
		}
	}
	in.reader = contents.Read(m, contents.Options{
		Files: d.files, Functions: d.functions, Secrets: &d.secrets, Traced: traced, WithSecrets: withSecrets,
	})
	in.Record = in.reader.Record()
	for _, s := range in.inputSteps() {
		switch {
		case s.expr == nil:
		case !s.holdsSecret():
			s.addThrough(in.reader)
		case withSecrets:
			s.secret = in.reader.SecretFingerprint(s.Module, s.expr, s.Name)
		}
	}
}

// addThrough lists what a step's expression reads through the outputs of calls.
func (s *step) addThrough(r *contents.Reader) {
	for _, found := range r.Through(s.Module, s.expr) {
		s.Through = append(s.Through, local{found.Name, found.Text, originOf(found.Range), found.Part})
	}
}

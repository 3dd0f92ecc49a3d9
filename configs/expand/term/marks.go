package term

// A mark says that a value is sensitive. State records each place in a value that has one, so
// plain HCL must mark just the places that Nigari does, or stock plans a change with nothing in it.
// The functions here move the mark of a value as a whole, and leave those of its parts alone.

// unmarked returns t without the mark that it has as a whole, which each part that is read from it would get too.
func (t Term) unmarked() Term {
	if t.IsConstant() || t.Attributes != nil { // It is written out, so only its parts can have marks.
		return t
	}
	return Term{Text: Holds(t.Text), Shape: t.Shape, Type: t.Type}
}

// marksOnly returns a condition that is always true, and has the mark that t has as a whole.
func (t Term) marksOnly() string { return "(true ? null : " + t.Operand() + ") == null" }

// emptyWithMarks returns an argument for merge that adds nothing but the mark that t has as a whole.
func (t Term) emptyWithMarks() string { return t.marksOnly() + " ? {} : {}" }

// entries returns the arguments that give a map to merge, which by itself drops the mark of a null.
func (t Term) entries() []string {
	switch {
	case t.NotNull:
		return []string{t.Text}
	case t.Type.IsMapType():
		return []string{t.isMap() + " ? " + t.Text + " : {}"}
	}
	return []string{t.Text, t.emptyWithMarks()}
}

// inPlaceOfNull returns under, for the case that over is null. A sensitive null gives a sensitive result.
func inPlaceOfNull(over, under Term) Term {
	return Term{Text: over.Text + " == null ? " + under.Operand() + " : null", Shape: Shape{NotNull: under.NotNull}, open: true, guarded: true}
}

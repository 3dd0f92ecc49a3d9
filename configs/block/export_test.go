package block

// RefinementNames returns the arguments and blocks that a nested variable block accepts.
func RefinementNames() []string {
	var names []string
	for _, attr := range refinementSchema.Attributes {
		names = append(names, attr.Name)
	}
	for _, nested := range refinementSchema.Blocks {
		names = append(names, nested.Type)
	}
	return names
}

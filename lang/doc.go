// Package lang holds what Nigari adds to expressions, as pure functions on
// values: [Matrix], [DeepMerge], [Overlay], and template in the package of that name.
//
// [Overlay] lays one value over another, as the declared type directs:
//
//	type:   object({ size = string, labels = map(string) })
//	under:  { size = "s", labels = { team = "infra" } }
//	over:   { size = null, labels = { app = "x" } }
//	result: { size = "s", labels = { team = "infra", app = "x" } }
package lang

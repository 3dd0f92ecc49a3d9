package expand

import (
	"fmt"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	nested "nigari/configs/block"
	"nigari/configs/expand/term"
	"nigari/configs/internal/traverse"
	"nigari/internal/sorted"
)

// spread is an arguments block as plain HCL. It mirrors package arguments in three
// locals, of which the call reads the last:
//
//	bucket_defaults  = { size = 1 }                     # what stands for "not set"
//	bucket_from      = [var.defaults, var.settings]
//	bucket_arguments = merge(local.bucket_defaults, …)  # and those of their attributes that are not null
//
// A required variable has no default there, so reading it fails unless it is given.
type spread struct {
	*nested.Arguments
	u    *unit
	call string

	defaults, objects, values local
	static                    bool // the called module reads one of the variables as it loads

	// types are those of the variables that from may set.
	types map[string]cty.Type

	// unsetAs holds what stands for "not set" in each optional variable with previous names. The local with the defaults lacks those.
	unsetAs map[string]string
}

// spreadArguments gives each call with an arguments block an argument for each variable that it does not write.
func (u *unit) spreadArguments() {
	for _, call := range sorted.Keys(u.ArgumentBlocks) {
		s := &spread{Arguments: u.ArgumentBlocks[call], u: u, call: call, types: map[string]cty.Type{}, unsetAs: map[string]string{}}
		called := "module." + call
		s.defaults = local{name: u.claim("local", call+"_defaults"), purpose: "What stands for \"not set\" in each optional variable of " + called + "."}
		s.objects = local{name: u.claim("local", call+"_from"), purpose: "The objects that the arguments of " + called + " come from."}
		s.values = local{name: u.claim("local", call+"_arguments"), purpose: "The arguments of " + called + ": those objects, over the defaults."}
		picked, withoutDefault := s.readCallee()
		s.checkStatic()
		values := s.writeLocals(withoutDefault)
		for _, name := range picked {
			u.arguments[call] = append(u.arguments[call], s.argumentFor(u.Children[call].Variables[name], values))
		}
		u.spreads = append(u.spreads, s)
	}
}

// readCallee writes the local with the called module's defaults.
// It returns the variables that from may set, and those that are required or written.
func (s *spread) readCallee() (picked, withoutDefault []string) {
	u, callee := s.u, s.u.Children[s.call]
	var defaults []string
	for _, name := range sorted.Keys(callee.Variables) {
		v := callee.Variables[name]
		// An argument named arguments is the block itself, in JSON syntax.
		isWritten := func(name string) bool {
			return name != "arguments" && argument(u.declarations("module", s.call), name) != nil
		}
		if slices.ContainsFunc(v.Names(), isWritten) {
			withoutDefault = append(withoutDefault, v.Names()...)
			continue
		}
		var d declaration
		if v.Base != nil {
			d = u.called[s.call].byName[name].declared
		} else {
			d = u.e.declarationOf(callee, v)
		}
		picked, s.static = append(picked, name), s.static || d.static
		for _, each := range v.Names() {
			s.types[each] = v.Type
		}
		switch {
		case d.required():
			withoutDefault = append(withoutDefault, v.Names()...)
		case len(v.Previous) > 0:
			withoutDefault, s.unsetAs[name] = append(withoutDefault, v.Names()...), d.notSet()
		default:
			defaults = append(defaults, term.Key(name)+" = "+d.notSet())
		}
		if v.Deprecated != "" {
			u.e.warn(s.DeclRange, "Deprecated variable is always set",
				"Plain HCL cannot leave an argument out, so the expanded module always passes %q to module.%s, which may warn of it "+
					"although nothing sets it.", name, s.call)
		}
	}
	s.defaults.value = strings.TrimSpace(block("", defaults...))
	return picked, withoutDefault
}

// notSet returns the argument that is as good as leaving an optional variable out.
func (d declaration) notSet() string {
	switch {
	case d.takesNullAsUnset():
		return "null"
	case d.ty.HasDynamicTypes():
		return term.Typed(d.fallback)
	}
	return term.Literal(term.AsWritten(d.fallback, d.ty))
}

// writeLocals writes the locals with the objects and with the arguments, each with an element for each instance.
// It returns the expression with which an instance reads its own arguments.
// Like the block, they evaluate from only for instances that exist.
func (s *spread) writeLocals(withoutDefault []string) string {
	u, blocks := s.u, s.u.declarations("module", s.call)
	objects, from, values := "[\nfor object in "+s.list()+" : merge({}, object)\n]", "local."+s.objects.name, "local."+s.values.name
	reads := func(root string) bool {
		return slices.ContainsFunc(s.From.Variables(), func(t hcl.Traversal) bool { return t.RootName() == root })
	}
	each, count, enabled := argument(blocks, "for_each"), argument(blocks, "count"), u.enabledArgument(s.call)
	switch {
	case each == nil && count == nil && enabled == nil, s.static && !reads("each") && !reads("count"):
		s.objects.value, s.values.value = objects, s.merged(from, "", withoutDefault)
		return values
	case each != nil:
		s.objects.value = "{\nfor each in [for key, value in " + u.operand(each.Expr) + " : { key = key, value = value }] :\neach.key => " + objects + "\n}"
		s.values.value = "{\nfor key, objects in " + from + " : key => " + s.merged("objects", `[\"${key}\"]`, withoutDefault) + "\n}"
		return values + "[each.key]"
	case count != nil:
		s.objects.value = "[\nfor count in [for index in " + u.indexes(count.Expr) + " : { index = index }] : " + objects + "\n]"
		s.values.value = "[\nfor index, objects in " + from + " : " + s.merged("objects", "[${index}]", withoutDefault) + "\n]"
		return values + "[count.index]"
	}
	name := unique("enabled", reads)
	s.objects.value = "[\nfor " + name + " in [" + term.Holds(u.text(enabled.Expr)) + "] : " + objects + " if " + name + "\n]"
	// validate reads the arguments of a disabled call too, so it needs some.
	var blank []string
	for _, name := range withoutDefault {
		blank = append(blank, term.Key(name)+" = null")
	}
	s.values.value = "concat([\nfor objects in " + from + " : " + s.merged("objects", "", withoutDefault) +
		"\n], [merge(local." + s.defaults.name + ", { " + strings.Join(blank, ", ") + " })])[0]"
	return values
}

// maxRange is the longest list that the function range makes.
const maxRange = 1024

// indexes returns the list of the indexes of a call with count.
func (u *unit) indexes(count hcl.Expression) string {
	n := term.Holds(u.text(count))
	if isSmall(u.resolve(u.expression(count)).Node) {
		return "range(" + n + ")"
	}
	return fmt.Sprintf("flatten([\n# range makes at most %[2]d numbers at a time.\n"+
		"for n in [%[1]s] : [for first in range(0, n, %[2]d) : range(first, min(first + %[2]d, n))]\n])", n, maxRange)
}

func isSmall(count hclsyntax.Expression) bool {
	if choice, ok := count.(*hclsyntax.ConditionalExpr); ok {
		return isSmall(choice.TrueResult) && isSmall(choice.FalseResult)
	}
	val, ok := constantOf(count)
	return ok && val.Type() == cty.Number && !val.IsNull() && val.LessThanOrEqualTo(cty.NumberIntVal(maxRange)).True()
}

// list returns from as a list of objects. Where only its value tells which of the two it is, the result finds out.
func (s *spread) list() string {
	u := s.u
	text, e := u.operand(s.From), u.resolve(u.expression(s.From))
	if tuple, ok := e.Node.(*hclsyntax.TupleConsExpr); ok {
		for _, item := range tuple.Exprs {
			s.checkEphemeral(u.resolve(e.Part(item)).Node)
		}
		return text
	}
	s.checkEphemeral(e.Node)
	switch node := e.Node.(type) {
	case *hclsyntax.ObjectConsExpr:
		return "[" + text + "]"
	case *hclsyntax.ScopeTraversalExpr:
		if v := u.Variables[traverse.NameAfter("var", node.Traversal)]; v != nil && len(node.Traversal) == 2 && (v.Type.IsObjectType() || v.Type.IsMapType()) {
			return "[" + text + "]"
		}
	}
	// concat refuses a set, and the index hands the mark of a whole list to its elements.
	return "[\n# This may be one object, null, or a list.\nfor from in [" + text + "] : [\n" +
		"for list in [concat([[from], [], from][" + term.Succeeds("merge({}, from)") + " ? 0 : " +
		term.Holds("from == null") + " ? 1 : 2], [])] :\n" +
		"[for index, _ in " + term.Holds("list") + " : list[index]]\n][0]\n][0]"
}

// checkStatic warns if the called module needs a variable as it loads, and from reads something that only a plan has.
// Nigari then evaluates that one attribute, but a local is evaluated as a whole.
func (s *spread) checkStatic() {
	if !s.static {
		return
	}
	for _, expr := range s.u.WithLocals(s.From) {
		for _, read := range expr.Variables() {
			if !slices.Contains([]string{"var", "local", "path", "terraform", "tofu", "each", "count"}, read.RootName()) {
				s.u.e.warn(s.From.Range(), "Arguments are not static in plain HCL",
					"module.%s needs one of its variables at init, for a source or a provider's for_each. In plain HCL all of from must "+
						"then be known at init, but it reads %s. Write that variable in the module block.", s.call, addressOf(read))
				return
			}
		}
	}
}

// checkEphemeral warns of an object that may be ephemeral as a whole, since no function takes that mark off its names.
func (s *spread) checkEphemeral(object hclsyntax.Expression) {
	if _, written := itemsOf(object); !written && s.u.readsEphemeral(object) {
		s.u.e.warn(s.From.Range(), "Arguments may all be ephemeral",
			"In plain HCL, an object that is ephemeral as a whole makes every argument of module.%s ephemeral, and a variable that "+
				"is not declared so refuses that. Write the object out, as in { token = var.secrets.token }.", s.call)
	}
}

// merged returns the values of one instance's variables. key is the end of its address, as part of a template.
//
// merge(objects...) alone would make all values sensitive if one object is, and value != null
// would make them all unknown if one value is. The check is in the expression, and no
// precondition, so that it runs wherever a value is used.
func (s *spread) merged(objects, key string, withoutDefault []string) string {
	names := "keys(local." + s.defaults.name + ")"
	if len(withoutDefault) > 0 {
		var others []cty.Value
		for _, name := range withoutDefault {
			others = append(others, cty.StringVal(name))
		}
		names = "concat(" + names + ", " + term.Literal(cty.TupleVal(others)) + ")"
	}
	which := "The last value of each name"
	values := fmt.Sprintf("merge([\nfor object in %s : { for name in %s : name => object[name] }\n]...)", objects, term.Holds("keys(object)"))
	if s.Merge.Value {
		which, values = "The merged value of each name", s.overlaid(objects)
	}
	return fmt.Sprintf(`[
merge(local.%s, {
# %[9]s, unless it is null. A sensitive or unknown one affects no other.
for name, value in %[3]s : name => value if %s
}),
[
# This fails if an attribute names no variable.
for wrong in [setsubtract(keys(merge(%[2]s...)), %[5]s)] :
tobool("module.%s%s has no variable named ${join(", ", wrong)}") if %s
],
][0]`, s.defaults.name, objects, values,
		term.Succeeds("[0][value == null ? 1 : 0]"), names, s.call, key, term.Holds("length(wrong) > 0"), which)
}

// overlaid returns the attributes of the objects, laid over each other as merge = true asks.
func (s *spread) overlaid(objects string) string {
	from := s.u.outline(s.u.expression(s.From), true, maxShapeDepth)
	outlines := elementOutlines(from)
	if from.IsObjectType() || from.IsMapType() {
		outlines = []cty.Type{from}
	}
	var merger term.Merger
	text := merger.Arguments(objects, s.types, outlines)
	if merger.TooDeep {
		s.u.e.warn(s.Merge.Range, "Merge is expanded to a fixed depth",
			"A variable of module.%s has any in its type, from does not say how deep its maps go there, and plain HCL has no recursion. "+
				"The expanded module merges %d levels under any, and fails the plan if two values go deeper.\n\n"+
				"To avoid that, pass variables whose types have no any, or write the maps out in all objects but one.", s.call, term.MaxOpenDepth)
	}
	return text
}

func (s *spread) locals() []*local { return []*local{&s.defaults, &s.objects, &s.values} }

func (u *unit) spreadBlocks() []string {
	var blocks []string
	for _, s := range u.spreads {
		note := comment("The arguments of module." + s.call + ", over the defaults of " + origin(u.Children[s.call]) + ".")
		blocks = append(blocks, commented([]string{note}, localsBlock(s.locals())))
	}
	return blocks
}

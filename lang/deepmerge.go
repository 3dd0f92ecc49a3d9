package lang

import (
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/function"
)

// DeepMerge returns deepmerge(a, b, ...), which is [OverlayAll] for the type any.
// Like merge(), it takes maps and objects, skips a null, and gives an empty object for none.
func DeepMerge() function.Function {
	return function.New(&function.Spec{
		Description: "`deepmerge` merges maps and objects key by key, at any depth. It needs the `deepmerge_function` experiment.",
		VarParam: &function.Parameter{
			Name: "maps", Description: "Maps or objects, each of which is laid over those before it.",
			Type: cty.DynamicPseudoType, AllowNull: true, AllowUnknown: true, AllowDynamicType: true, AllowMarked: true,
		},
		Type: function.StaticReturnType(cty.DynamicPseudoType),
		Impl: func(args []cty.Value, _ cty.Type) (cty.Value, error) {
			given := make([]cty.Value, 0, len(args))
			for i, arg := range args {
				switch ty := arg.Type(); {
				case ty.IsListType() || ty.IsTupleType():
					return cty.NilVal, function.NewArgErrorf(i,
						"must be a map or an object, and not a list; to merge the elements of a list, write three dots after it, as in deepmerge(list...)")
				case !CanOverlay(ty):
					return cty.NilVal, function.NewArgErrorf(i,
						"must be a map or an object, and not a %s; put the value under a key, or pass null to leave it out", ty.FriendlyName())
				case !arg.IsNull():
					given = append(given, arg)
				}
			}
			return OverlayAll(cty.DynamicPseudoType, cty.EmptyObjectVal, given...), nil
		},
	})
}

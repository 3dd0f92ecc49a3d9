package expand

import (
	"path"
	"strings"

	"github.com/hashicorp/hcl/v2"

	"nigari/configs/expand/internal/editor"
	"nigari/configs/expand/term"
)

// pointAt edits a call's source and version, and returns a version that it lacks.
func (u *unit) pointAt(name string, blocks hcl.Blocks) []editor.Argument {
	if !u.isWritten {
		return nil
	}
	child, called, from := u.Children[name], u.called[name], argument(blocks, "source")
	if called != nil && called.from != nil && !called.isWritten {
		called = nil // The remote module's own twins serve this call.
	}
	set := func(attr *hcl.Attribute, text string) {
		if len(attr.Expr.Variables()) > 0 {
			u.e.warn(attr.Range, "Argument is fixed in the expanded module",
				"This %s depends on a variable, and the expanded module is written for the one that is installed, %s. "+
					"To use another module, install that one, and run this command again.", attr.Name, origin(child))
		}
		u.pinned[attr.Range] = true
		u.file(attr.Range.Filename).Set(attr.Expr, term.Quote(text))
	}
	varies := len(from.Expr.Variables()) > 0 && (u.copiesInterface(name) || called != nil && len(called.additions) > 0)
	if called != nil {
		way, stays := relative(u.at, called.at), u.e.beside && !u.isCopy() && !called.isCopy()
		if varies || !child.Local || !stays && path.Clean(child.Source) != way {
			if !strings.HasPrefix(way+"/", "../") {
				way = "./" + way
			} else if way == ".." {
				way += "/"
			}
			set(from, way)
		}
		for _, block := range blocks {
			if version := editor.Attributes(block.Body)["version"]; version != nil && !child.Local {
				u.pinned[version.Range] = true
				u.fileOf(block).Remove(version.Range)
			}
		}
		return nil
	}
	if varies {
		u.e.warn(from.Range, "Source of a base depends on a variable",
			"The variables and outputs are copied from the module that is installed, %s, and may not fit another. "+
				"To use another module, install that one, and run this command again.", origin(child))
	}
	switch version := argument(blocks, "version"); {
	case !u.copiesInterface(name) || child.Version == "":
	case version != nil:
		set(version, child.Version)
	default:
		return []editor.Argument{{Name: "version", Value: term.Quote(child.Version)}}
	}
	return nil
}

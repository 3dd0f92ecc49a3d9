package expand

import (
	"cmp"
	"fmt"
	"maps"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"nigari/configs/internal/write"
	"nigari/configs/tree"
	"nigari/configs/twin"
	"nigari/internal/sorted"
)

// copiesFolder is the folder, in a module, for copies of the modules that it cannot call as they are.
const copiesFolder = "expanded_modules"

// layout says where the plain HCL goes. A place is a path with slashes from the top of the result, which stands for the folder top.
type layout struct {
	// top is the deepest folder that holds all the user's own modules.
	top string

	// home is the folder that gets the copies, and homePlace is its place. With -beside that is
	// the module whose twins are being made, and otherwise the working directory.
	home, homePlace string
}

// remote is a module from another source, together with those that it calls by a local path.
type remote struct {
	entry *tree.Module // the one that the remote source names
	real  string       // its folder
	place string       // of the copy, if there is one
}

// findUnits makes a unit for each root and for the modules below them that expanding has to look at.
func (e *expansion) findUnits(roots []*tree.Module) error {
	e.units, e.byKey = nil, map[string]*unit{}
	for _, root := range roots {
		u, err := e.visit(root, "", nil, nil)
		if err != nil {
			return err
		}
		u.isRoot, u.isWritten = true, true
	}
	return nil
}

// visit returns the unit for a module as one call loads it. All calls of a folder share one, if they
// have the same scope, and the wrappers above them add the same to its lifecycles.
func (e *expansion) visit(m *tree.Module, scope string, from *remote, additions []addition) (*unit, error) {
	real, err := write.Real(m.Dir)
	if err != nil {
		return nil, err
	}
	if m.Source != "" && !m.Local {
		from = &remote{entry: m, real: real}
	}
	key := real
	if from != nil {
		key = from.entry.Source + " " + from.entry.Version + " " + relative(from.real, real)
	}
	key = scope + "\n" + key + signature(additions)
	u, seen := e.byKey[key]
	if !seen {
		u = newUnit(e, m, real, from, additions)
		e.byKey[key] = u
	} else if from != nil {
		from = &remote{entry: u.from.entry, real: filepath.Join(real, relative(u.real, u.from.real))}
	}
	// With -beside, a module without flags or moved blocks cannot depend on the twins of the local modules that it calls.
	ignoresLocal := e.beside && len(m.Path) == 0 && len(m.Flags) == 0 && len(e.moves(m)) == 0
	for _, name := range sorted.Keys(m.Children) {
		if ignoresLocal && m.Children[name].Local {
			continue
		}
		called, err := e.visitCall(u, m, name, scope, from)
		if err != nil {
			return nil, err
		}
		first, child := u.Children[name], m.Children[name]
		differs := called != u.called[name] || child.Source != first.Source || child.Version != first.Version
		switch {
		case !seen:
			u.called[name] = called
		case differs && (called != nil || u.called[name] != nil || u.copiesInterface(name)):
			e.refuse(u.declarations("module", name)[0].DefRange, "One call is installed in two ways",
				"This module is called twice, and this block leads to %s for %s but to %s for %s. One folder of plain HCL cannot fit both.\n\n"+
					"Give the block one source and version, run \"tofu init -upgrade\", and expand again.",
				origin(first), address(first), origin(child), address(child))
		}
	}
	if !seen {
		e.units = append(e.units, u)
	}
	return u, nil
}

// visitCall returns the unit that a call of m leads to, or nil for a module that expanding need not look at.
func (e *expansion) visitCall(u *unit, m *tree.Module, name, scope string, from *remote) (*unit, error) {
	child, added := m.Children[name], u.additionsFor(m, name)
	reachesIn := len(added) > 0 || u.copiesInterface(name) && len(child.Flags) > 0
	switch {
	case !reachesIn && !child.Local && !e.needsNigari(child) && !hasWrappers(child):
		return nil, nil
	case !reachesIn && child.Local && from == nil && e.beside:
		// The call uses the module's own twins, so nothing that is asked of that folder by another way may reach this unit.
		scope = child.Dir
	}
	return e.visit(child, scope, from, added)
}

// hasWrappers reports whether a module or one below it inherits. Its twins then have moved blocks, which those of a caller must fit.
func hasWrappers(m *tree.Module) bool {
	return len(m.Calls) > 0 || slices.ContainsFunc(slices.Collect(maps.Values(m.Children)), hasWrappers)
}

// needsNigari reports whether stock cannot call a remote module as it is. It can if the module has twins that are up to date.
func (e *expansion) needsNigari(m *tree.Module) bool {
	if _, known := e.needs[m]; !known {
		hasTwins := slices.ContainsFunc(m.Files, func(f tree.File) bool { return twin.IsSource(f.Name) })
		needs := len(m.Flags) > 0 || constrainsNigari(m)
		if hasTwins {
			needs = fileForNigari(m.Dir, true) != "" || !twinsHaveInterface(m)
		}
		for _, child := range m.Children {
			needs = needs || (child.Local || !hasTwins) && e.needsNigari(child) // A twin calls its own copy of a remote module.
		}
		e.needs[m] = needs
	}
	return e.needs[m]
}

// place chooses the units to write, and gives each unit its place. It runs once the wrappers have said what they ask of their bases.
func (e *expansion) place(home string) (err error) {
	if e.home, err = write.Real(home); err != nil {
		return err
	}
	for _, u := range slices.Backward(e.units) {
		for name, called := range u.called {
			if u.isWritten && called != nil && e.mustWrite(u, name) {
				called.isWritten = true
			}
		}
	}
	dirs := map[*remote][]string{nil: {e.home}}
	for _, u := range e.units {
		if u.from == nil || u.isWritten {
			dirs[u.from] = append(dirs[u.from], u.real)
		}
	}
	e.top = write.Common(dirs[nil])
	e.homePlace = relative(e.top, e.home)
	for _, u := range e.units {
		if u.from == nil {
			u.at = relative(e.top, u.real)
		}
	}

	taken := map[string]bool{}
	placeForCopy := func(hint string) string {
		name := unique(hint, func(name string) bool {
			return taken[strings.ToLower(name)] || e.isOccupied(filepath.Join(e.home, copiesFolder, name))
		})
		taken[strings.ToLower(name)] = true
		return path.Join(e.homePlace, copiesFolder, name)
	}
	for _, u := range e.writtenUnits() {
		switch {
		case u.from != nil:
			if u.from.place == "" {
				u.from.place = placeForCopy(copyName(u.from.entry))
			}
			u.at = path.Join(u.from.place, relative(write.Common(dirs[u.from]), u.real))
		case e.beside && !u.isRoot:
			u.at, u.displaced = placeForCopy(localCopyName(e.home, u.real)), true
		}
	}
	e.displace()
	return nil
}

// mustWrite reports whether the plain HCL of a unit that is written needs the called module written too.
func (e *expansion) mustWrite(u *unit, call string) bool {
	called, child := u.called[call], u.Children[call]
	switch {
	case len(called.additions) > 0 || called.isAsked():
		return true
	case child.Local:
		return u.from != nil || !e.beside
	}
	return e.needsNigari(child)
}

func (e *expansion) writtenUnits() []*unit {
	return slices.DeleteFunc(slices.Clone(e.units), func(u *unit) bool { return !u.isWritten })
}

// displace finds another folder for each module with an edited lifecycle whose own is needed as it is:
// by another call or, with -in-place, by whoever else uses the sources. One beside it keeps paths with ".." right.
func (e *expansion) displace() {
	units, held, taken := e.writtenUnits(), map[string]bool{}, map[string]bool{}
	for _, u := range units {
		held[u.at], taken[strings.ToLower(u.at)] = held[u.at] || len(u.additions) == 0, true
	}
	for _, u := range units {
		if len(u.additions) == 0 {
			continue
		}
		if held[u.at] || e.inPlace && u.from == nil {
			hint, beside := u.at, filepath.Dir(u.real)
			if u.at == "." { // Nothing is beside the top of the tree.
				hint, beside = path.Join(e.homePlace, copiesFolder, "base"), filepath.Join(e.home, copiesFolder)
			}
			u.displaced, u.at = true, unique(hint+"_lifecycle", func(at string) bool {
				return taken[strings.ToLower(at)] || e.isOccupied(filepath.Join(beside, path.Base(at))) || e.isOccupied(filepath.Join(e.top, at))
			})
		}
		held[u.at], taken[strings.ToLower(u.at)] = true, true
	}
}

// isOccupied reports whether something is at a path, other than a copy that -beside made and that this run replaces.
func (e *expansion) isOccupied(name string) bool {
	copies := filepath.Join(e.home, copiesFolder)
	return exists(name) && (!e.listed(copies)[relative(copies, name)] || !hasSources(e.home))
}

// isCopy reports whether the unit is written to another place than it is read from.
func (u *unit) isCopy() bool { return u.from != nil || u.displaced }

var (
	credentials = regexp.MustCompile(`//[^/]*@|\?.*`)
	unsafeRun   = regexp.MustCompile(`[^A-Za-z0-9.]+`)
)

// origin names where a module comes from, without what may be a password or token.
func origin(m *tree.Module) string {
	address := credentials.ReplaceAllStringFunc(m.Source, func(found string) string {
		if found[0] == '/' {
			return "//"
		}
		return ""
	})
	return strings.TrimSpace(address + " " + m.Version)
}

// copyName is a folder's name made from the end of a source, such as acme-vpc-aws-1.2.0.
func copyName(m *tree.Module) string {
	parts := strings.FieldsFunc(origin(m), func(r rune) bool { return r == '/' })
	keep := 1
	if m.Version != "" {
		keep = 3
	}
	return safeName(strings.Join(parts[max(len(parts)-keep, 0):], "-"))
}

// localCopyName is the name of the folder that a local module is in. For one that holds the wrapper it is "base",
// since that may be the top of a checkout, whose name differs from one machine to the next.
func localCopyName(wrapper, module string) string {
	if write.Contains(module, wrapper) {
		return "base"
	}
	return safeName(filepath.Base(module))
}

func safeName(text string) string {
	return cmp.Or(strings.Trim(unsafeRun.ReplaceAllString(text, "-"), "-."), "base")
}

func address(m *tree.Module) string {
	return "module." + strings.Join(m.Path, ".module.")
}

// relative returns the path from one folder to another, with slashes.
func relative(from, to string) string {
	rel, _ := filepath.Rel(from, to) // Both are absolute, or both are in one tree.
	return filepath.ToSlash(rel)
}

func exists(name string) bool {
	_, err := os.Lstat(name)
	return err == nil
}

// unique returns name or, if that is taken, name with a number.
func unique(name string, taken func(string) bool) string {
	result := name
	for n := 2; taken(result); n++ {
		result = fmt.Sprint(name, "_", n)
	}
	return result
}

package expand

import (
	"fmt"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"nigari/configs/expand/folder"
	"nigari/configs/tree"
	"nigari/internal/sorted"
)

// copiesFolder is where remote modules that need Nigari or an edit go, in the root module.
const copiesFolder = "expanded_modules"

// remote is a module from another source that is copied, with those that it calls by a local path.
type remote struct {
	entry *tree.Module
	real  string
}

// layOut finds the folders to write, and gives each its place.
func (e *expansion) layOut(root *tree.Module) (err error) {
	if e.root, err = e.visit(root, nil, nil); err != nil {
		return err
	}
	e.root.isRoot = true
	dirs := map[*remote][]string{}
	for _, u := range e.units {
		dirs[u.from] = append(dirs[u.from], u.real)
	}
	e.top = folder.Common(dirs[nil])
	tops, places, taken := map[*remote]string{nil: e.top}, map[*remote]string{}, map[string]bool{}
	for _, u := range e.units {
		if _, placed := tops[u.from]; !placed {
			name := unique(copyName(u.from.entry), func(name string) bool {
				return taken[strings.ToLower(name)] || exists(filepath.Join(e.root.real, copiesFolder, name))
			})
			taken[strings.ToLower(name)] = true
			tops[u.from], places[u.from] = folder.Common(dirs[u.from]), path.Join(relative(e.top, e.root.real), copiesFolder, name)
		}
		u.at = path.Join(places[u.from], relative(tops[u.from], u.real))
	}
	e.displace()
	return nil
}

// displace finds another folder for each module with an edited lifecycle whose own is needed as it is:
// by another call or, with -in-place, by whoever else uses the sources. One beside it keeps paths with ".." right.
func (e *expansion) displace() {
	held, taken := map[string]bool{}, map[string]bool{}
	for _, u := range e.units {
		held[u.at], taken[strings.ToLower(u.at)] = held[u.at] || len(u.additions) == 0, true
	}
	for _, u := range e.units {
		if len(u.additions) == 0 {
			continue
		}
		if u.displaced = held[u.at] || e.inPlace && u.from == nil; u.displaced {
			hint, beside := u.at, filepath.Dir(u.real)
			if u.at == "." { // Nothing is beside the top of the tree.
				hint, beside = path.Join(e.root.at, copiesFolder, "base"), filepath.Join(e.root.real, copiesFolder)
			}
			u.at = unique(hint+"_lifecycle", func(at string) bool {
				return taken[strings.ToLower(at)] || exists(filepath.Join(beside, path.Base(at))) || exists(filepath.Join(e.top, at))
			})
		}
		held[u.at], taken[strings.ToLower(u.at)] = true, true
	}
}

// isCopy reports whether the unit is written to another place than it is read from.
func (u *unit) isCopy() bool { return u.from != nil || u.displaced }

// visit returns the unit for a module as one call loads it. All calls of a folder share one,
// if the wrappers above them add the same to its lifecycles.
func (e *expansion) visit(m *tree.Module, from *remote, additions []addition) (*unit, error) {
	real, err := folder.Real(m.Dir)
	if err != nil {
		return nil, err
	}
	if m.Source != "" && !m.Local {
		from = &remote{m, real}
	}
	key := real
	if from != nil {
		key = from.entry.Source + " " + from.entry.Version + " " + relative(from.real, real)
	}
	key += signature(additions)
	u, seen := e.byKey[key]
	if !seen {
		u = newUnit(e, m, real, from, additions)
		e.byKey[key] = u
	} else if from != nil {
		from = &remote{u.from.entry, filepath.Join(real, relative(u.real, u.from.real))}
	}
	for _, name := range sorted.Keys(m.Children) {
		var called *unit
		child, added := m.Children[name], additionsFor(m, name, additions)
		if child.Local || len(added) > 0 || e.needsNigari(child) {
			if called, err = e.visit(child, from, added); err != nil {
				return nil, err
			}
		}
		first := u.Children[name]
		switch {
		case !seen:
			u.called[name] = called
		case (called != u.called[name] || child.Source != first.Source || child.Version != first.Version) && (called != nil || u.called[name] != nil || u.copiesInterface(name)):
			e.refuse(u.declarations("module", name)[0].DefRange, "One call is installed in two ways",
				"This module is called twice, and this block leads to %s for %s but to %s for %s. One folder of plain HCL cannot fit both.\n\nGive the block one source and version, run \"tofu init -upgrade\", and expand again.",
				origin(first), address(first), origin(child), address(child))
		}
	}
	if !seen {
		e.units = append(e.units, u)
	}
	return u, nil
}

func (e *expansion) needsNigari(m *tree.Module) bool {
	if _, known := e.needs[m]; !known {
		e.needs[m] = len(m.Flags) > 0 || constrainsNigari(m)
		for _, child := range m.Children {
			e.needs[m] = e.needs[m] || e.needsNigari(child)
		}
	}
	return e.needs[m]
}

// overlapping returns a module whose folder would be written to.
func (e *expansion) overlapping(out string) *unit {
	for _, read := range e.units {
		if slices.ContainsFunc(e.units, func(u *unit) bool { return folder.Contains(read.real, filepath.Join(out, u.at)) }) || folder.Contains(read.real, out) {
			return read
		}
	}
	return nil
}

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
	return strings.Trim(unsafeRun.ReplaceAllString(strings.Join(parts[max(len(parts)-keep, 0):], "-"), "-"), "-.")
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

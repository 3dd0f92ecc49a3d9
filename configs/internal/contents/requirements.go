package contents

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/hashicorp/go-version"
	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"nigari/configs/internal/traverse"
)

// addRequirements adds a module's version constraints to those of the modules before it.
func (r *Reader) addRequirements(s *site) {
	for provider, constraint := range s.Providers {
		r.record.Providers[provider] = combine(r.record.Providers[provider], constraint)
	}
	addEngine := func(name string, expr hclsyntax.Expression) {
		if expr != nil {
			val, _ := expr.Value(nil)
			r.record.Engines[name] = combine(r.record.Engines[name], traverse.Name(hcl.TraverseIndex{Key: val}))
		}
	}
	for _, b := range s.Blocks {
		switch b.Type {
		case "terraform":
			addEngine("required_version", bodyOf(b)["required_version"])
		case "language":
			for _, engines := range bodyOf(b).blocks("compatible_with") {
				for name, expr := range engines {
					addEngine(name, expr)
				}
			}
		}
	}
}

var versionBound = regexp.MustCompile(`([<>=!~]*)\s*([^\s,<>=!~]+)`)

// combine returns a constraint that holds the bounds of both, each once and in a fixed order.
func combine(a, b string) string {
	var bounds []string
	for _, bound := range versionBound.FindAllStringSubmatch(a+","+b, -1) {
		bounds = append(bounds, strings.TrimSpace(bound[1]+" "+bound[2]))
	}
	return strings.Join(slices.Compact(slices.Sorted(slices.Values(bounds))), ", ")
}

// allowsMore reports whether the constraint a allows a version that b does not. It tries the
// versions at and just above each bound, and those at which a ~> bound can end.
func allowsMore(a, b string) bool {
	parse := func(text string) (version.Constraints, error) { return version.NewConstraint(cmp.Or(text, ">= 0")) }
	first, err := parse(a)
	second, secondErr := parse(b)
	if err != nil || secondErr != nil {
		return a != b
	}
	probes := []string{"0.0.0"}
	for _, bound := range versionBound.FindAllStringSubmatch(a+","+b, -1) {
		if v, err := version.NewVersion(bound[2]); err == nil {
			n := v.Segments()
			probes = append(probes, bound[2], fmt.Sprintf("%d.%d.%d", n[0], n[1], n[2]+1), fmt.Sprintf("%d.%d.0", n[0], n[1]+1), fmt.Sprintf("%d.0.0", n[0]+1))
		}
	}
	return slices.ContainsFunc(probes, func(text string) bool {
		v, err := version.NewVersion(text)
		return err == nil && first.Check(v) && !second.Check(v)
	})
}

// simplest returns a constraint for people, without the bounds that the others imply.
func simplest(constraint string) string {
	bounds := strings.Split(constraint, ", ")
	for i := len(bounds) - 1; i >= 0; i-- {
		if others := slices.Concat(bounds[:i], bounds[i+1:]); !allowsMore(strings.Join(others, ", "), constraint) {
			bounds = others
		}
	}
	return cmp.Or(strings.Join(bounds, ", "), "any")
}

func (c *comparer) requirements() {
	constraint := func(kind, name, was, is string) {
		if was == is {
			return
		}
		finding := Finding{Kind: kind, Name: name, Before: simplest(was), After: simplest(is)}
		switch {
		case allowsMore(was, is):
			finding.Impact, finding.Change = Breaking, "allows fewer versions"
		case allowsMore(is, was):
			finding.Impact, finding.Change = Other, "allows more versions"
		default:
			return
		}
		c.add(finding)
	}
	for _, name := range Union(c.before.Providers, c.after.Providers) {
		was, had := c.before.Providers[name]
		switch is, has := c.after.Providers[name]; {
		case !had:
			c.add(Finding{Impact: Breaking, Kind: "provider", Name: name, Change: "now required", After: strings.TrimPrefix(simplest(is), "any")})
		case !has:
			c.add(Finding{Impact: Other, Kind: "provider", Name: name, Change: "no longer required"})
		default:
			constraint("provider", name, was, is)
		}
	}
	for _, name := range Union(c.before.Engines, c.after.Engines) {
		constraint("engine", name, c.before.Engines[name], c.after.Engines[name])
	}
}

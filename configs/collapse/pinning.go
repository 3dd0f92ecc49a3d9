package collapse

import (
	"fmt"
	"net/url"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"

	"nigari/configs/internal/source"
	"nigari/configs/internal/traverse"
	"nigari/configs/report"
	"nigari/internal/sorted"
)

// warnIfUnpinned warns if a call can install another version of its module
// without any edit. It goes on through the calls that this module inherits from.
// The warning has no source line, since a source address may hold a password.
func warnIfUnpinned(m *source.Module, call *source.Call) hcl.Diagnostics {
	var diags hcl.Diagnostics
	if problem, fix := unpinned(m, call); problem != "" {
		diags = diags.Append(&hcl.Diagnostic{
			Severity: hcl.DiagWarning,
			Summary:  "The base's version is not pinned",
			Detail: fmt.Sprintf("%s, at %s, %s. Until now this module had its own copy of each default. Without those copies, "+
				"a new version of the base changes this module's defaults, and perhaps its variables, with no edit here."+
				"\n\n%s Then review each upgrade with \"tofu interface -diff\".",
				call, report.Place(m.Declarations("module", call.Name)[0].DefRange), problem, fix),
		})
	}
	for _, name := range sorted.Keys(call.Callee.Called) {
		if below := call.Callee.Called[name]; below.Inherits != nil && !below.Inherits.Variables.IsEmpty() {
			diags = diags.Extend(warnIfUnpinned(call.Callee, below))
		}
	}
	return diags
}

var (
	exactVersion = regexp.MustCompile(`^\s*=?\s*v?\d`)

	// releaseName matches a name that holds a whole version number or a commit's hash.
	releaseName = regexp.MustCompile(`\d+\.\d+\.\d+|(^|/)[0-9a-f]{7,}($|[/.])`)
)

// unpinned returns why a call is not pinned and how to pin it, or two empty strings.
func unpinned(m *source.Module, call *source.Call) (problem, fix string) {
	base := call.Callee
	address, rawQuery, _ := strings.Cut(base.Source, "?")
	query, _ := url.ParseQuery(rawQuery) // The installer has accepted it.
	switch {
	case base.Local || strings.HasPrefix(address, "file://"):
	case base.Version != "":
		return unpinnedInRegistry(m, call)
	case strings.HasPrefix(address, "git::"):
		const fix = "Set ?ref= in its source to a release's tag or to a commit."
		if query.Get("ref") == "" {
			return "has no ref in its source, so it follows the default branch", fix
		} else if isBranch(query.Get("ref"), address, base.Dir) {
			return fmt.Sprintf("has the ref %q, which is no release's tag and no commit", query.Get("ref")), fix
		}
	case strings.HasPrefix(address, "hg::"):
		if !releaseName.MatchString(query.Get("rev")) {
			return "names no release or changeset in its source", "Set ?rev= in its source to a release's tag or to a changeset."
		}
	case strings.HasPrefix(address, "oci://"):
		if !query.Has("digest") && !releaseName.MatchString(query.Get("tag")) {
			return "names no release or digest in its source", "Set ?digest= in its source, or ?tag= with a release's tag."
		}
	default:
		if !query.Has("checksum") && !query.Has("version") && !releaseName.MatchString(pathOf(address)) {
			return "names no version in its source", "Use an address that holds the version."
		}
	}
	return "", ""
}

// pathOf drops the scheme and the host of an address.
func pathOf(address string) string {
	_, rest, _ := strings.Cut(address, "://")
	_, path, _ := strings.Cut(rest, "/")
	return path
}

func unpinnedInRegistry(m *source.Module, call *source.Call) (problem, fix string) {
	fix = fmt.Sprintf("To keep the installed version, set version = %q.", call.Callee.Version)
	attr := m.Attributes("module", call.Name)["version"]
	if attr == nil {
		return "has no version, so it takes the newest", fix
	}
	expr := attr.Expr
	for range m.Locals { // No chain of locals is longer than this, unless it is a cycle.
		if bare := source.Bare(expr); len(bare) == 2 && m.Locals[traverse.NameAfter("local", bare)] != nil {
			expr = m.Locals[traverse.NameAfter("local", bare)]
		}
	}
	constraint, diags := expr.Value(&hcl.EvalContext{})
	switch {
	case diags.HasErrors() || constraint.IsNull() || constraint.Type() != cty.String:
		return "has a version that is not a constant", fix
	case !slices.ContainsFunc(strings.Split(constraint.AsString(), ","), exactVersion.MatchString):
		return fmt.Sprintf("accepts any version that fits %q", constraint.AsString()), fix
	}
	return "", ""
}

// isBranch asks the clone that the installer made. If that has no such tag or branch,
// or a second call of the source got the files without it, the ref is judged by its look.
func isBranch(ref, address, dir string) bool {
	_, subdir, _ := strings.Cut(pathOf(address), "//")
	clone := filepath.Join(strings.TrimSuffix(filepath.ToSlash(dir), "/"+subdir), ".git")
	has := func(name string) bool {
		return exec.Command("git", "--git-dir", clone, "show-ref", "--verify", "--quiet", name).Run() == nil
	}
	return !has("refs/tags/"+ref) && (has("refs/remotes/origin/"+ref) || !releaseName.MatchString(ref))
}

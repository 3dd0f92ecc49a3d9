package expand

import (
	"bytes"
	"cmp"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclparse"
	"github.com/hashicorp/hcl/v2/hclwrite"

	"nigari/configs/expand/internal/editor"
	"nigari/configs/internal/write"
	"nigari/configs/tree"
	"nigari/configs/twin"
	"nigari/internal/sorted"
)

// editedTwin matches the names under which a twin that someone has edited is kept when it is replaced.
var editedTwin = regexp.MustCompile(`\.(tf|tftest\.hcl)\.edited(_\d+)?$`)

// hasSources reports whether a module has a .nigari.hcl file. The sources of its tests do not count.
func hasSources(dir string) bool {
	return slices.ContainsFunc(twin.Files(dir), func(name string) bool { return twin.IsSource(name) && !isTestFile(name) })
}

// twinsHaveInterface reports whether a module's plain HCL declares the variables and outputs that the module has on Nigari.
// It does not if a base has gained or lost one since the twins were written, which their checksums do not show.
func twinsHaveInterface(m *tree.Module) bool {
	declared := map[string]map[string]bool{"variable": {}, "output": {}}
	for _, f := range m.Files {
		parsed := f.File
		if twin.IsSource(f.Name) {
			var diags hcl.Diagnostics
			if parsed, diags = hclparse.NewParser().ParseHCLFile(twin.Of(f.Name)); diags.HasErrors() {
				return false
			}
		}
		for _, block := range editor.Open(f.Name, parsed).Blocks {
			if names := declared[block.Type]; names != nil {
				names[block.Labels[0]] = true
			}
		}
	}
	var variables []string
	for _, v := range m.Variables {
		variables = append(variables, v.Names()...)
	}
	return slices.Equal(sorted.Keys(declared["variable"]), slices.Sorted(slices.Values(variables))) &&
		slices.Equal(sorted.Keys(declared["output"]), sorted.Keys(m.Outputs))
}

// readTwin returns the text of a source's twin, or nil if there is none. It refuses any other file that the source hides.
// converted is the file that is about to become that source, and may be the source itself.
func (e *expansion) readTwin(change *write.Change, source, converted string) (text []byte, err error) {
	for _, name := range twin.HiddenBy(source) {
		if name == converted {
			continue
		}
		found, err := os.ReadFile(name)
		if os.IsNotExist(err) && !exists(name) {
			change.Expect[name] = ""
			continue
		} else if err != nil {
			return nil, err
		}
		if _, generated := twin.Read(found); !generated || name != twin.Of(source) {
			e.general(hcl.DiagError, "File in the way of a twin", fmt.Sprintf(
				"Nigari reads %s in place of %s, which this command did not generate, and so will not replace. "+
					"Move what you need from the second into the first, and delete the second. Nothing was written.", write.Shown(converted), write.Shown(name)))
			return nil, nil
		}
		change.Expect[name], text = write.Digest(found), found
	}
	return text, nil
}

// keepCopy saves a generated file that someone has edited under another name, before a change replaces it.
func (e *expansion) keepCopy(change *write.Change, name, advice string) {
	if e.check {
		return
	}
	kept := unique(name+".edited", exists)
	change.Write[kept], change.Expect[kept] = write.File{Source: name, Mode: modeOf(name)}, ""
	e.general(hcl.DiagWarning, "Edits in a generated file were set aside", fmt.Sprintf(
		"%s had changed since this command wrote it, and has been replaced. Its text is kept in %s. %s, and then delete that copy.",
		write.Shown(name), filepath.Base(kept), advice))
}

// addTwins adds the twins of a unit to a change, and makes a source of each file that needs one.
func (u *unit) addTwins(change *write.Change) error {
	texts, host := map[string][]byte{}, u.fileForGenerated()
	maps.Copy(texts, u.tests)
	for _, f := range u.Files {
		texts[f.Name] = f.Bytes
	}
	if _, edited := u.plain[host]; host != "" && !edited {
		u.replace(host, texts[host])
	}
	for _, name := range sorted.Keys(u.plain) {
		real, plain, mode := u.realPath(name), u.plain[name], modeOf(name)
		source := twin.SourceFor(real)
		if !u.canBeSource(name) {
			continue
		}
		old, err := u.e.readTwin(change, source, real)
		if err != nil {
			return err
		}
		if real != source {
			change.Write[source], change.Expect[source] = write.File{Bytes: texts[name], Mode: mode}, ""
			if real != twin.Of(source) {
				change.Delete = append(change.Delete, real)
			}
		}
		if name == host {
			plain, mode = appendBlocks(plain, u.e.formatAll(u.forTwin)), u.generatedMode()&mode
		}
		if text := twin.Make(source, texts[name], plain); !bytes.Equal(twin.Normal(text), twin.Normal(old)) {
			change.Write[twin.Of(source)] = write.File{Bytes: text, Mode: mode | 0o600}
			if header, _ := twin.Read(old); header.Edited && !saysTheSame(old, text) {
				u.e.keepCopy(change, twin.Of(source), "Make the change in "+filepath.Base(source))
			}
		}
	}
	return nil
}

var checksums = regexp.MustCompile(`# Checksums: source \w+, twin \w+`)

// saysTheSame reports whether two twins differ only in layout, as when a formatter has changed a source and its twin alike.
func saysTheSame(a, b []byte) bool {
	formatted := func(text []byte) []byte {
		return bytes.TrimSpace(hclwrite.Format(checksums.ReplaceAll(twin.Normal(text), nil)))
	}
	return bytes.Equal(formatted(a), formatted(b))
}

// fileForGenerated returns the file whose twin gets the generated blocks, or "" if there are none.
// That is the first that is in native syntax and no override file, with a preference for one that has a wrapper's call.
func (u *unit) fileForGenerated() string {
	if len(u.forTwin) == 0 {
		return ""
	}
	withCalls := map[string]bool{}
	for name := range u.Children {
		if u.copiesInterface(name) {
			withCalls[u.declarations("module", name)[0].DefRange.Filename] = true
		}
	}
	rank := func(f tree.File) string {
		_, edited := u.plain[f.Name]
		return fmt.Sprint(f.Override || twin.SourceFor(f.Name) == "", !withCalls[f.Name], !edited, " ", u.plainName(f.Name))
	}
	return slices.MinFunc(u.Files, func(a, b tree.File) int { return cmp.Compare(rank(a), rank(b)) }).Name
}

// canBeSource reports whether a file that expanding changes can have a twin, and says why if it cannot.
func (u *unit) canBeSource(name string) bool {
	info, err := os.Lstat(name)
	isOverride := slices.ContainsFunc(u.Files, func(f tree.File) bool { return f.Name == name && f.Override })
	switch source := filepath.Base(twin.SourceFor(name)); {
	case twin.SourceFor(name) == "":
		u.e.general(hcl.DiagError, "A file in JSON syntax cannot have a twin", fmt.Sprintf(
			"Expanding changes %s, and only a file in native syntax can be kept as a source beside its plain HCL. "+
				"Write that file in native syntax, or publish the module with -out=DIR. Nothing was written.", name))
	case isOverride && name == u.fileForGenerated():
		u.e.general(hcl.DiagError, "No file can hold the generated blocks", fmt.Sprintf(
			"The module in %s has no file in native syntax but override files. Add an empty main.nigari.hcl there. Nothing was written.", u.Dir))
	case err == nil && info.Mode()&fs.ModeSymlink != 0 && !twin.IsSource(name):
		u.e.general(hcl.DiagError, "A link cannot become a source by itself", fmt.Sprintf(
			"Expanding changes %s, which is a symbolic link, so other modules may share its text. "+
				"Rename the link to %s, and make sure that it leads to the hand-written text and not to a twin. Nothing was written.", name, source))
	default:
		return true
	}
	return false
}

// appendBlocks puts generated blocks after a file's text, with the same ends of lines.
func appendBlocks(text []byte, blocks string) []byte {
	if text = bytes.TrimRight(text, " \t\r\n"); len(text) > 0 {
		blocks = "\n\n" + blocks
	}
	if bytes.Contains(text, []byte("\r\n")) {
		blocks = strings.NewReplacer("\r\n", "\r\n", "\n", "\r\n").Replace(blocks)
	}
	return slices.Concat(text, []byte(blocks))
}

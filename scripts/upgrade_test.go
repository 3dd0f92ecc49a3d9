package main

import (
	"strings"
	"testing"
)

func upgradeFixture(t *testing.T) fixture {
	return releasesFixture(t, map[string]string{
		"v1.0.0": madeUpMain,
		"v1.1.0": strings.Replace(madeUpMain, "last", "newer", 1),
		"v1.2.0": strings.Replace(madeUpMain, "first", "conflict", 1),
	})
}

// isAt checks the pin, and what a build from a new tree prints.
func (f fixture) isAt(version, output string) {
	f.t.Helper()
	if f.reopen(); f.upstream.Version != version {
		f.t.Fatalf("the pin is at %s, want %s", f.upstream.Version, version)
	}
	f.must(f.discard())
	f.must(f.verifySeries())
	f.must(f.build())
	f.prints(f.binary("tofu"), output)
}

func TestUpgradeAndBack(t *testing.T) {
	f := upgradeFixture(t)
	f.refuses(f.upgrade("1.1.0"), "TO=vX.Y.Z", "v1.0.0")
	f.refuses(f.upgrade("v1.9.9"), "has a release v1.9.9")
	f.must(f.upgrade("v1.1.0"))
	f.must(f.verifySeries())
	f.isAt("v1.1.0", "patched graph\nsecond\nthird\nfourth\nnewer\n")
	f.must(f.upgrade("v1.0.0"))
	f.isAt("v1.0.0", "patched graph\nsecond\nthird\nfourth\nlast\n")
}

func TestUpgradeKeepsWork(t *testing.T) {
	f := upgradeFixture(t)
	f.write(f.path(treeDir, "work.txt"), "work")
	f.refuses(f.upgrade("v1.1.0"), "uncommitted changes")
	f.commit("work.txt", "work", "Work")
	f.refuses(f.upgrade("v1.1.0"), "make export")
	if got := f.read(treeDir, "work.txt"); got != "work" {
		t.Errorf("work.txt: %q", got)
	}
}

func TestUpgradeGoesBackFromAConflict(t *testing.T) {
	f := upgradeFixture(t)
	f.refuses(f.upgrade("v1.2.0"), `"Call the hook" conflicts`, "cmd/tofu/main.go", "git rebase --continue", "make upgrade TO=v1.2.0", "make discard")
	f.isAt("v1.0.0", "patched graph\nsecond\nthird\nfourth\nlast\n")
}

func TestUpgradeGoesOnFromAConflict(t *testing.T) {
	f := upgradeFixture(t)
	f.refuses(f.upgrade("v1.2.0"), "conflicts")
	f.refuses(f.upgrade("v1.2.0"), "not finished", "make upgrade TO=v1.2.0")
	f.refuses(f.upgrade("v1.1.0"), "on its way to another release")
	f.write(f.path(treeDir, "cmd/tofu/main.go"), strings.Replace(madeUpMain, `"first"`, `hook, "resolved"`, 1))
	f.must(f.gitEach([]string{"add", "--all"}, []string{"-c", "core.editor=true", "rebase", "--continue"}))
	f.refuses(f.export(), "on its way to another release") // It would take the release for a patch.
	f.refuses(f.install(t.TempDir()), "on its way to another release")
	f.must(f.upgrade("v1.2.0"))
	f.isAt("v1.2.0", "patched graph resolved\nsecond\nthird\nfourth\nlast\n")
}

func TestUpgradeKeepsThePinUntilTheCommitsCanBeExported(t *testing.T) {
	f := upgradeFixture(t)
	f.refuses(f.upgrade("v1.2.0"), "conflicts")
	f.write(f.path(treeDir, "cmd/tofu/main.go"), madeUpMain)
	f.write(f.path(treeDir, "cmd/tofu/hook.go"), "package main\n")
	f.must(f.gitEach([]string{"add", "--all"}, []string{"-c", "core.editor=true", "rebase", "--continue"}))
	f.refuses(f.upgrade("v1.2.0"), "cmd/tofu/hook.go, which patches/add-a-hook adds", "git rebase -i v1.2.0", "make upgrade TO=v1.2.0")
	f.isAt("v1.0.0", "patched graph\nsecond\nthird\nfourth\nlast\n")
}

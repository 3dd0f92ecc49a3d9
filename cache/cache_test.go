//go:build linux || darwin || freebsd

package cache

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"testing"
	"time"
)

// fixture is a package, and an empty cache. Its hash function gives a new checksum at each call.
type fixture struct {
	*testing.T
	dir         string
	hashes      int
	whileHashed func()
}

func newFixture(t *testing.T) *fixture {
	t.Setenv("HOME", t.TempDir())
	t.Setenv("XDG_CACHE_HOME", "")
	f := &fixture{T: t, dir: t.TempDir(), whileHashed: func() {}}
	f.must(os.Mkdir(f.path("docs"), 0o755))
	f.write("program", "one")
	f.write("docs/notice", "two")
	return f
}

func (f *fixture) must(err error) {
	f.Helper()
	if err != nil {
		f.Fatal(err)
	}
}

func (f *fixture) path(name string) string { return filepath.Join(f.dir, name) }

func (f *fixture) write(name, text string) { f.must(os.WriteFile(f.path(name), []byte(text), 0o644)) }

func (f *fixture) hash(string) (string, error) {
	f.hashes++
	f.whileHashed()
	return fmt.Sprint("h1:", f.hashes), nil
}

// later looks the package up as if a minute had passed. It waits for the file system's clock to tick.
func (f *fixture) later() (*Package, error) {
	time.Sleep(15 * time.Millisecond)
	return lookup(f.dir, nil, f.hash, time.Now().Add(time.Minute))
}

func (f *fixture) expect(checksum string) *Package {
	f.Helper()
	pkg, err := f.later()
	if err != nil || pkg.Checksum != checksum {
		f.Fatalf("got %v and %v, want %s", pkg, err, checksum)
	}
	return pkg
}

var changes = map[string]func(f *fixture){
	"edited, with its time restored": func(f *fixture) {
		info, err := os.Stat(f.path("program"))
		f.must(err)
		f.write("program", "ONE")
		f.must(os.Chtimes(f.path("program"), info.ModTime(), info.ModTime()))
	},
	"added":   func(f *fixture) { f.write("docs/more", "") },
	"removed": func(f *fixture) { f.must(os.Remove(f.path("docs/notice"))) },
	"renamed": func(f *fixture) { f.must(os.Rename(f.path("docs"), f.path("manual"))) },
	"moved away and back": func(f *fixture) {
		f.must(errors.Join(os.Rename(f.path("docs"), f.path("manual")), os.Rename(f.path("manual"), f.path("docs"))))
	},
	"replaced by a link": func(f *fixture) {
		f.must(errors.Join(os.Remove(f.path("program")), os.Symlink("docs/notice", f.path("program"))))
	},
}

func TestChecksumIsRememberedUntilAFileChanges(t *testing.T) {
	for name, change := range changes {
		t.Run(name, func(t *testing.T) {
			f := newFixture(t)
			f.expect("h1:1")
			f.expect("h1:1")
			change(f)
			f.expect("h1:2")
			f.expect("h1:2")
		})
	}
}

func TestChangeWhileHashing(t *testing.T) {
	for name, change := range changes {
		t.Run(name, func(t *testing.T) {
			f := newFixture(t)
			f.whileHashed = func() { change(f) }
			if pkg, err := f.later(); pkg != nil || !errors.Is(err, errChanged) {
				t.Errorf("got %v and %v", pkg, err)
			}
		})
	}
}

func TestRecentChanges(t *testing.T) {
	now, old := time.Unix(1000, 500e6), time.Unix(1, 1)
	for name, c := range map[string]struct {
		modified, changed time.Time
		near              bool
	}{
		"a second ago":                   {old, now.Add(-time.Second), false},
		"a tenth of a second ago":        {old, now.Add(-time.Second / 10), true},
		"in whole seconds, two ago":      {old, time.Unix(998, 0), true},
		"in whole seconds, four ago":     {old, time.Unix(996, 0), false},
		"changed by a clock that is off": {old, now.Add(time.Hour), true},
		"modified in the future":         {now.Add(time.Hour), old, true},
	} {
		files := snapshot{{modified: old, changed: old}, {modified: c.modified, changed: c.changed}}
		if got := files.changedNear(now); got != c.near {
			t.Errorf("%s: got %t", name, got)
		}
	}

	f := newFixture(t)
	info, err := os.Stat(f.path("program"))
	f.must(err)
	if pkg, err := lookup(f.dir, nil, f.hash, info.ModTime()); pkg != nil || !errors.Is(err, errTooRecent) {
		t.Errorf("got %v and %v", pkg, err)
	}
}

func TestFailedHashIsNotRemembered(t *testing.T) {
	f := newFixture(t)
	failure := errors.New("unreadable")
	failing := func(string) (string, error) { return "", failure }
	if _, err := lookup(f.dir, nil, failing, time.Now().Add(time.Minute)); !errors.Is(err, failure) {
		t.Errorf("got %v", err)
	}
	f.expect("h1:1")
}

func TestOnlyRegularFilesAreVouchedFor(t *testing.T) {
	for _, target := range []string{os.DevNull, "docs", "missing"} {
		f := newFixture(t)
		f.must(os.Symlink(target, f.path("link")))
		if pkg, _ := f.later(); pkg != nil {
			t.Errorf("a link to %s: got %v", target, pkg)
		}
	}
}

func TestSchemaIsKeptForOneChecksumNameAndEnvironment(t *testing.T) {
	f := newFixture(t)
	pkg := f.expect("h1:1")
	SaveSchema(pkg, "name", "the schema")
	expect := func(what string, pkg *Package, name, want string) {
		t.Helper()
		if got, found := LoadSchema[string](pkg, name); got != want || found != (want != "") {
			t.Errorf("%s: got %q and %t", what, got, found)
		}
	}
	t.Setenv("TF_LOG_PROVIDER", "trace")
	t.Setenv("OLDPWD", "elsewhere")
	expect("the same", pkg, "name", "the schema")
	expect("another name", pkg, "other", "")

	f.write("program", "new")
	expect("another checksum", f.expect("h1:2"), "name", "")
	SaveSchema(pkg, "late", "the schema of the new program")
	expect("saved after a change", pkg, "late", "")

	t.Setenv("ACME_NEXT_VERSION", "true")
	expect("another environment", pkg, "name", "")
}

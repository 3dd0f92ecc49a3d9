package main

import (
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

const madeUpMain = `package main

func main() {
	println("first")
	println("second")
	println("third")
	println("fourth")
	println("last")
}
`

// releasesFixture is a project that builds. It pins v1.0.0 of a made-up upstream,
// whose releases differ in cmd/tofu/main.go and come from a module proxy in a folder.
func releasesFixture(t *testing.T, mains map[string]string) fixture {
	f := fixture{&project{root: filepath.Join(t.TempDir(), "a project"), log: io.Discard}, t}
	proxy := t.TempDir()
	t.Setenv("GOPROXY", "file://"+filepath.ToSlash(proxy))
	t.Setenv("GOMODCACHE", t.TempDir())
	t.Setenv("GOSUMDB", "off")
	t.Setenv("GOFLAGS", "-modcacherw -trimpath -buildvcs=false")
	const mod = "module " + upstreamModule + "\n\ngo 1.24\n"
	for version, main := range mains {
		var members []member
		for name, text := range map[string]string{"go.mod": mod, "LICENSE": "Upstream's notice", "cmd/tofu/main.go": main} {
			members = append(members, member{upstreamModule + "@" + version + "/" + name, 0o644, []byte(text)})
		}
		packed, err := packZip(members)
		f.must(err)
		base := filepath.Join(proxy, upstreamModule, "@v", version)
		f.write(base+".zip", string(packed))
		f.write(base+".mod", mod)
		f.write(base+".info", `{"Version":"`+version+`"}`)
	}
	f.write(f.path("go.mod"), "module nigari\n\ngo 1.24\n\nrequire "+upstreamModule+" v1.0.0\n\ntool "+upstreamModule+"/cmd/tofu\n")
	f.write(f.path("LICENSE"), "Our licence")
	f.write(f.path(".gitignore"), "/.build/\n/dist/\n")
	f.write(f.path(seriesFile), "")
	fence, err := os.ReadFile("../patches/go.mod")
	f.must(err)
	f.write(f.path("patches", "go.mod"), string(fence))
	for _, folder := range linkedFolders {
		f.write(f.path(folder, "name.go"), "package "+folder+"\n\nconst Name = \""+folder+"\"\n")
	}
	f.write(f.path("lang", "name.go"), "package lang\n\nimport \"nigari/graph\"\n\nconst Name = \"patched \" + graph.Name\n")
	f.reopen()
	f.must(f.applySeries())
	f.commit("cmd/tofu/hook.go", "package main\n\nimport \"nigari/lang\"\n\nconst hook = lang.Name\n", "Add a hook")
	f.commit("cmd/tofu/main.go", strings.Replace(madeUpMain, `"first"`, "hook", 1), "Call the hook")
	f.must(f.export())
	return f
}

// reopen reads the pin, as each new command does.
func (f fixture) reopen() {
	var err error
	f.upstream, err = download(f.root, upstreamModule)
	f.must(err)
}

func (f fixture) prints(binary, want string) {
	f.t.Helper()
	if got, err := exec.Command(binary).CombinedOutput(); err != nil || string(got) != want {
		f.t.Errorf("%s printed %q (%v), want %q", binary, got, err, want)
	}
}

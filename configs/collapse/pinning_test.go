package collapse

import (
	"fmt"
	"strings"
	"testing"

	"nigari/configs/internal/source"
	"nigari/configs/internal/treetest"
)

func TestUnpinned(t *testing.T) {
	const registry, git = "registry.test/acme/base/any", "git::https://git.test/base.git"
	for _, c := range []struct{ source, version, want string }{
		{"./b", "", ""},
		{"file:///modules/b", "", ""},
		{registry, `"1.2.3"`, ""},
		{registry, `">= 1.0, = 1.2.3"`, ""},
		{registry, `local.exact`, ""},
		{registry, "", "has no version, so it takes the newest"},
		{registry, `"~> 1.2"`, `accepts any version that fits "~> 1.2"`},
		{registry, `">= 1, != 1.2.0"`, `accepts any version that fits ">= 1, != 1.2.0"`},
		{registry, `var.wanted`, "has a version that is not a constant"},
		{git + "?ref=v1.2.3", "", ""},
		{git + "//modules/b?depth=1&ref=0a1b2c3d", "", ""},
		{git, "", "has no ref in its source, so it follows the default branch"},
		{git + "?ref=main", "", `has the ref "main", which is no release's tag and no commit`},
		{"hg::https://hg.test/base?rev=default", "", "names no release or changeset in its source"},
		{"oci://oci.test/base?tag=1.2.3", "", ""},
		{"oci://oci.test/base?digest=sha256:00", "", ""},
		{"oci://oci.test/base?tag=latest", "", "names no release or digest in its source"},
		{"https://files.test/base-1.2.3.zip", "", ""},
		{"s3::https://files.test/base.zip?version=7", "", ""},
		{"https://127.0.0.1/base.zip", "", "names no version in its source"},
	} {
		text := fmt.Sprintf("locals { exact = \"1.2.3\" }\nmodule \"b\" {\nsource = %q\n", c.source)
		if c.version != "" {
			text += "version = " + c.version + "\n"
		}
		m := source.Index(treetest.Files{"main.tf": text + "}\n"}.Must(t))
		if strings.HasPrefix(c.source, registry) {
			m.Children["b"].Version = "1.2.3"
		}
		if got, _ := unpinned(m, m.Called["b"]); got != c.want {
			t.Errorf("%s %s: got %q, want %q", c.source, c.version, got, c.want)
		}
	}
}

package e2e

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

// templateText writes a random template of text, escapes, interpolations and directives.
func (g generator) templateText(depth int) string {
	sequence := func(sign, content string) string {
		return sign + g.pick("{", "{ ", "{~ ") + content + g.pick("}", " }", " ~}")
	}
	var text strings.Builder
	for range 1 + g.IntN(5) {
		switch kind := g.IntN(8); {
		case kind < 4:
			text.WriteString(g.pick("word", " ", "\n", "\r\n", " \n \n ", "\t", "é", "e\u0301", "$ ", "% ", "$$ ", "$${x}", "%%{x}", `\n"`, "}", "~}", "# c"))
		case kind < 6 || depth == 0:
			text.WriteString(sequence("$", g.pick("s", "n", "upper(s)", "m.k", "l[0]", `"in ${s}"`, "jsonencode({ a = l })", "n > 1 ? s : m.k", "try(m.z, 0)", "<<-E\n  x ${n}\n  E\n")))
		case kind == 6:
			text.WriteString(sequence("%", g.pick("if n > 1", "if false")) + g.templateText(depth-1) + sequence("%", "else") + g.templateText(depth-1) + sequence("%", "endif"))
		default:
			text.WriteString(sequence("%", "for i, s in l") + g.templateText(depth-1) + sequence("%", "endfor"))
		}
	}
	return text.String()
}

func TestTemplateEqualsTemplatefile(t *testing.T) {
	t.Parallel()
	const count = 600
	files := map[string]string{"t/list": "${l}", "t/map": "${~ m ~}", "t/spaced": " ${~ n}", "t/empty": "", "t/bom": "\ufeff${n}"}
	for seed := range uint64(count) {
		files[fmt.Sprint("t/", seed)] = generator{rand.New(rand.NewPCG(seed, 5))}.templateText(2)
	}
	results := func(binary, call string) map[string]string {
		files["main.tf"] = `terraform { experiments = [template_function] }
			locals { vars = { s = " s ", n = 2, l = tolist(["p", "q"]), m = { k = "v" } } }
			output "all" { value = { for p in fileset(".", "t/*") : p => jsonencode(` + call + `) } }`
		dir := writeFiles(t, files)
		run(t, binary, dir, "apply", "-auto-approve")
		out, _ := run(t, binary, dir, "output", "-json", "all")
		var rendered map[string]string
		decode(t, out, &rendered)
		return rendered
	}
	want, got := results(stock, "templatefile(p, local.vars)"), results(nigari, "template(file(p), local.vars)")
	if diff := cmp.Diff(want, got); diff != "" || len(want) < count {
		t.Errorf("%d templates (-templatefile +template):\n%s", len(want), diff)
	}
}

package secrets

import (
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"
)

const flagged = "terraform { experiments = [module_inherits] }\nvariable \"password\" { sensitive = true }\n"

// filesOf is a file that has been read, in a root module with one more file that has the given text.
func filesOf(root, name, text string) Files {
	loaded := map[string]*hcl.File{"root.tf": {Bytes: []byte(root)}, name: {Bytes: []byte(text)}}
	return Files{Loaded: loaded, Root: func() map[string]*hcl.File { return map[string]*hcl.File{"root.tf": loaded["root.tf"]} }}
}

// blanked returns all lines of a file as diagnostics would show them, before anything is loaded.
func blanked(root, name, text string) string {
	var l Ledger
	l.RecordText(name, filesOf(root, name, text))
	whole := hcl.Range{Filename: name, End: hcl.Pos{Byte: len(text)}}
	if snippet := l.Blank([]byte(text), whole, whole); snippet != nil {
		return strings.ReplaceAll(strings.TrimSpace(snippet.Code), placeholder, "*")
	}
	return asItIs
}

func TestRecordText(t *testing.T) {
	for _, c := range []struct{ name, text, want string }{
		{"a.tfvars", "password = \"hunter2\nname = \"x\"\n", `password = *`},
		{"a.tfvars", "name = 1\npassword = hunter2 !\n", "name = *\npassword = *"},
		{"a.tfvars", "password = \"a\"\npassword = \"hunter2\"\nname = 1", "password = *\npassword = *\nname = *"},
		{"a.tfvars", "password = hun#ter2", `password = *`},
		{"a.tfvars", "password: hunter2", `*`},
		{"a.tfvars", "key = BEGIN\naHVudGVyMg=\n", "key = *\n*"},
		{"a.tfvars", "key = <<END\nhunter2\n", "key = *"},
		{"a.tfvars", "keys =\n  hunter2 = 1\n}", "keys =\n  *"},
		{"a.tfvars", `variable "password" { default = "hunter2" }`, `variable "password" { default = * }`},
		{"a.tfvars", "\ufeffpassword = 'hunter2'\r\n", "\ufeffpassword = *"},
		{"a.tfvars.json", `{"name": "n", "password": hunter2}`, `*`},
		{"a.tfvars.json", `{"password": "a", "password": "hunter2"}`, `{"password": *, "password": *}`},
		{"a.tfvars.json", `{"password": "hun","ter2"}`, `*`},
		{"a.tfvars.json", `["hunter2"]`, `*`},
		{"/dev/fd/63", `{"password": "hunter2"}`, `{"password": *}`},

		{"a.tftest.hcl", `variables { password = "hunter2 }`, `variables { password = *`},
		{"a.tftest.hcl", `variablez { password = "hunter2" }`, `variablez { password = * }`},
		{"a.tftest.hcl", "run \"a\" {\ncommand = plan\nvariables {\na = var.b\nc = \"hunter2\"\n}\n}", "run \"a\" {\ncommand = plan\nvariables {\na = var.b\nc = *\n}\n}"},
		{"a.tftest.json", `{"run": {"a": {"command": "plan", "variables": {"c": "hunter2"}}}}`, `{"run": {"a": {"command": "plan", "variables": {"c": *}}}}`},

		{"main.tf", "module \"m\" {\nsource = \"./m\"\npassword = \"hunter2\n}", "module \"m\" {\nsource = \"./m\"\npassword = *"},
		{"main.tf", "module \"m\" {\nsource = \"./m\npassword = \"hunter2\"\n}", "module \"m\" {\nsource = \"./m\n*"},
		{"main.tf", "variable \"v\" {\ndefault = \"a\"\ndefault = \"hunter2\"\n}", "variable \"v\" {\ndefault = *\ndefault = *\n}"},
		{"main.tf", "resource \"a\" \"b\" {\nc = \"d\n}", asItIs},
		{"main.tf", "resource \"a\" \"b\" {\nc = \"d\n}\nlocals { e = \"hunter2\" }", "resource \"a\" \"b\" {\nc = \"d\n}\n*"},
		{"main.tf", `variable "v" { type = object({ a = optional(string, "hunter2" })`, `variable "v" { type = *`},
		{"main.nigari.hcl", `locals { a = "hunter2 }`, `locals { a = *`},
		{"a.nigaritest.hcl", `run "a" { command = plan }`, asItIs},
		{"main.tf.json", `{"locals": {"a": "hunter2"}, "modulx": 1}`, `{"locals": {"a": *}, "modulx": *}`},
		{"main.tf", `variablx "password" { default = "hunter2" }`, `variablx "password" { default = * }`},
		{"main.tf", "locals { a = 1 }\nvariable \"v\" { default = 2 }", asItIs},
		{"main.tf.json", `{"variable": {"v": {"default": [{"a": 1}, {"a": 2}]}}}`, asItIs},
		{"main.tf.json", `{"variable": {"v": {"default": 1, "default": "hunter2"}}}`, `{"variable": {"v": {"default": 1, "default": *}}}`},
		{"main.tf.json", `{"locals": {"a": "hunter2"}, "module": {"m": {"source": "./m", "password": "${local.a}"}}}`,
			`{"locals": {"a": *}, "module": {"m": {"source": "./m", "password": *}}}`},
	} {
		if got := blanked(flagged, c.name, c.text); got != c.want {
			t.Errorf("%s with %q:\n got %q\nwant %q", c.name, c.text, got, c.want)
		}
		if got := blanked(`variable "password" { sensitive = true }`, c.name, c.text); got != asItIs {
			t.Errorf("%s with %q, and no flags: got %q", c.name, c.text, got)
		}
	}
}

func TestALocalIsHiddenWhileAnArgumentAwaitsItsVerdict(t *testing.T) {
	const text = `{"locals": {"a": "hunter2"}}`
	for verdict, want := range map[Verdict]bool{Suspect: true, Public: false} {
		var l Ledger
		l.Record(verdict, read(t, `password = local.a`).attributes["password"].Expr)
		l.RecordText("locals.tf.json", filesOf(flagged, "locals.tf.json", text))
		if got := l.Touches(hcl.Range{Filename: "locals.tf.json", End: hcl.Pos{Byte: len(text)}}); got != want {
			t.Errorf("verdict %d: got %t", verdict, got)
		}
	}
}

func TestWhichRootsMayHoldSecrets(t *testing.T) {
	const secret = "variable \"password\" { sensitive = true }\n"
	for root, want := range map[string]bool{
		flagged:              true,
		"oops {\n" + flagged: true,
		"language { experiments = [matrix_function] }\n" + secret: true,
		"terraform { experiments = [matrix_function] }\n":         false,
		"terraform { experiments = [example] }\n" + secret:        false,
		"# " + flagged:         false,
		"oops {\n# " + flagged: false,
		"locals { a = \"terraform { experiments = [module_inherits] }\" }\n" + secret: false,
	} {
		if got := new(Ledger).RootMayHoldSecrets(filesOf(root, "a.tfvars", "")); got != want {
			t.Errorf("%q: got %t", root, got)
		}
	}
}

// TestNoSyntaxErrorShowsASecret damages files at random. It is the quick twin of the test that runs the binary.
func TestNoSyntaxErrorShowsASecret(t *testing.T) {
	const native, inJSON = "{ a = \"hunter2 $${hunter2}\", hunter2 = [<<E\nhunter2\nE\n] }", `{"a": "hunter2", "hunter2": [{"b": "hunter2"}]}`
	files := [][2]string{
		{"a.tfvars", "name = \"n\"\npassword = " + native + "\nkey = \"hunter2\"\n"},
		{"a.tfvars.json", `{"name": "n", "password": ` + inJSON + "}"},
		{"a.tftest.hcl", "run \"a\" {\n  command = plan\n  variables {\n    password = " + native + "\n  }\n}\nvariables { key = \"hunter2\" }\n"},
		{"a.tftest.json", `{"run": {"a": {"command": "plan", "variables": {"password": ` + inJSON + "}}}}"},
		{"main.tf", "output \"o\" { value = \"v\" }\nmodule \"m\" {\n  source = \"./m\"\n  password = " + native + "\n}\nlocals { a = \"hunter2\" }\n"},
		{"main.tf.json", `{"output": {"o": {"value": "v"}}, "module": {"m": {"source": "./m", "password": ` + inJSON + "}}}"},
	}
	errors := 0
	for seed := range uint64(6000) {
		r := rand.New(rand.NewPCG(seed, 1))
		name, text := files[seed%6][0], files[seed%6][1]
		at := r.IntN(len(text))
		insertion := []string{"", "", "", `"`, "{", "}", "[", "]", "(", ",", "=", ":", "'", `\`, "${", "%{", "\n", "\xff"}[r.IntN(18)]
		text = text[:at] + insertion + text[at+max(0, 1-len(insertion)):]
		var l Ledger
		all := filesOf(flagged, name, text)
		_, _, diags := parse(name, []byte(text))
		for _, diag := range diags {
			errors++
			shown, output := *diag.Subject, diag.Summary+l.Detail(diag, all, cty.Value.IsMarked)
			if diag.Context != nil {
				shown = hcl.RangeOver(shown, *diag.Context)
			}
			shown.End.Byte++
			if snippet := l.Blank([]byte(text), shown, *diag.Subject); snippet != nil {
				output += snippet.Code
			} else {
				start, end := linesAround(text, shown)
				output += text[start:end]
			}
			if strings.Contains(output, "hunt") || strings.Contains(output, "ter2") {
				t.Fatalf("seed %d, %s:\n%s\nshows:\n%s", seed, name, text, output)
			}
		}
	}
	if errors < 3000 {
		t.Errorf("only %d syntax errors", errors)
	}
}

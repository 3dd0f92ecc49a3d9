package e2e

import (
	"encoding/json"
	"fmt"
	"regexp"
	"strings"
	"testing"
)

// hideout is a place in which people write a secret. text has VALUE where it goes.
// The file is the only one that a trial damages, so the variable stays sensitive.
type hideout struct {
	file, text string
	commands   []string
}

const inheritingCall = "module \"b\" {\n  source = \"./b\"\n  inherits {}\n}\n"

var (
	planning = []string{"plan", "validate"}
	hideouts = []hideout{
		{"terraform.tfvars", "name = \"n\"\npassword = VALUE\nsize = 1\n", []string{"plan", "test", "apply -auto-approve"}},
		{"a.auto.tfvars.json", `{"name": "n", "password": VALUE, "size": 1}`, []string{"plan", "validate"}},
		{"given", "password = VALUE\n", []string{"plan -var-file=given"}},
		{"main.tftest.hcl", "variables {\n  password = VALUE\n}\nrun \"r\" { command = plan }\n", []string{"test", "validate"}},
		{"main.tftest.hcl", "run \"r\" {\n  command = plan\n  variables { password = VALUE }\n}\n", []string{"test"}},
		{"main.tftest.json", `{"run": {"r": {"command": "plan", "variables": {"password": VALUE}}}}`, []string{"test"}},
		{"main.tf", "module \"b\" {\n  source = \"./b\"\n  password = VALUE\n  inherits {}\n}\n", []string{"plan", "validate", "interface"}},
		{"main.tf", "module \"b\" {\n  source = \"./b\"\n  inherits {\n    variable \"password\" { default = VALUE }\n  }\n}\n",
			[]string{"plan", "validate", "interface"}},
		{"main.tf", "locals { pw = VALUE }\nmodule \"b\" {\n  source = \"./b\"\n  password = local.pw\n  inherits {}\n}\n", planning},
		{"main.tf", "module \"b\" {\n  source = \"./b\"\n  arguments { from = { name = \"n\", password = VALUE } }\n}\n", planning},
		{"main.tf", "module \"b\" {\n  source = \"./b\"\n  for_each = { a = VALUE }\n  password = each.value\n}\n", planning},
		{"main.tf.json", `{"module": {"b": {"source": "./b", "size": 1, "password": VALUE}}}`, planning},
		{"main.tf.json", `{"locals": {"pw": VALUE}, "module": {"b": {"source": "./b", "password": "${local.pw}", "inherits": {}}}}`, planning},
		{"main.tf.json", `{"module": {"b": {"source": "./b", "inherits": {"variable": {"password": {"default": VALUE}}}}}}`, planning},
		{"own.tf", "variable \"own\" {\n  sensitive = true\n  type = number\n  default = VALUE\n}\n", planning},
		{"own.tf", "variable \"own\" {\n  sensitive = true\n  type = object({ a = optional(number, VALUE) })\n  default = {}\n}\n", planning},
		{"b/override.tf", "variable \"password\" {\n  default = VALUE\n}\n", planning},
		{"", "password=VALUE", []string{"plan"}}, // a -var option
	}
)

// plantedSecret is a random secret in two halves, so that odd characters can go between them.
type plantedSecret struct{ first, second string }

func (s plantedSecret) isIn(output string) bool {
	return regexp.MustCompile("(?i)" + s.first[:5] + "|" + s.second[:5]).MatchString(output)
}

func (g generator) secret() plantedSecret {
	half := func() string {
		letters := g.pick("bcdfghjkmnpqvwxz", "bcdfghjkBCDFGHJK2345")
		text := []byte{'q'}
		for range 7 {
			text = append(text, letters[g.IntN(len(letters))])
		}
		return string(text)
	}
	return plantedSecret{half(), half()}
}

// secretExpression returns the secret as an expression in native syntax, which is often a wrong one.
func (g generator) secretExpression(s plantedSecret) string {
	text := `"` + s.first + g.pick("", " ", "$", "%", "$${", "%%{", `\"`, `\n`, `\u00e9`, "e\u0301", "'", ": ", "(", `\q`) + s.second + `"`
	if g.oneIn(5) {
		text = fmt.Sprintf("<<END\n\"%s\" '%s'\n%[1]s=\nEND\n", s.first, s.second)
	}
	switch g.IntN(6) {
	case 0:
		return s.first + g.pick("", ".", "-", "#", "//", " ", "(", "@", "=") + s.second
	case 1:
		return fmt.Sprintf(g.pick(`"%s${%s}"`, `"%s%%{%s}"`, `{ %s = ["%s"] }`, `{ %s = 1 }.%s`, `%s("%s")`, `'%s%s'`), s.first, s.second)
	case 2, 3:
		return strings.ReplaceAll(g.pick(
			`tonumber(@)`, `parseint(@, 10)`, `cidrhost(@, 1)`, `file(@)`, `base64decode(@)`, `regex(@, "")`, `lookup({}, @)`, `yamldecode("*${@}")`,
			`timeadd(@, "1h")`, `tobool(upper(@))`, `uuidv5(@, "")`, `try(tonumber(@))`, `template(@, 1)`, `template("$${${@}", {})`,
			`{ for k in [@, @] : k => 1 }`, `true ? { (@) = [] } : { a = "" }`,
		), "@", text)
	}
	return text
}

// asJSON returns an expression as JSON syntax has it, or else as people get it wrong.
func (g generator) asJSON(expr string) string {
	if g.oneIn(4) {
		return expr
	}
	encoded, _ := json.Marshal("${" + expr + "}")
	return string(encoded)
}

var (
	punctuation     = regexp.MustCompile(`["{}\[\](),=:\n]`)
	misspellable    = regexp.MustCompile(`\b(password|default|variables?|locals|module|inherits|from|source|run)\b`)
	readOfTheSecret = regexp.MustCompile(`"\$\{local\.pw\}"|= (local\.pw|each\.value)`)
	settingLine     = regexp.MustCompile(`(?m)^.*(password|default|pw) = .*\n|"(password|default|pw)": "([^"\\]|\\.)*"`)
)

// damaged makes one of the mistakes that people make in a file.
func (g generator) damaged(text string) string {
	at := func(pattern *regexp.Regexp) (before, match, after string) {
		found := oneOf(g, append(pattern.FindAllStringIndex(text, -1), []int{len(text), len(text)}))
		return text[:found[0]], text[found[0]:found[1]], text[found[1]:]
	}
	switch before, mark, after := at(punctuation); g.IntN(8) {
	case 0:
		return before + after
	case 1:
		return before + g.pick(`"`, "{", "}", "[", ",", "=", "'", `\`, "\n") + mark + after
	case 2:
		return before
	case 3:
		before, name, after := at(misspellable)
		return before + name + "x" + after
	case 4:
		before, line, after := at(settingLine)
		if strings.HasSuffix(line, `"`) {
			return before + line + ", " + line + after
		}
		return before + line + line + after
	case 5:
		return strings.Replace(strings.Replace(text, "password = ", "password { a = ", 1), "\nsize", " }\nsize", 1)
	}
	return text
}

const baseWithASecret = `variable "name" { default = "" }
variable "size" { default = 0 }
variable "password" {
  type      = map(number)
  default   = {}
  sensitive = true
}
`

// TestNoOutputHoldsASecret plants a secret in each place, in a random form, breaks the file, and reads all that is printed.
func TestNoOutputHoldsASecret(t *testing.T) {
	eachSeed(t, uint64(len(hideouts)), []string{"a blanked line", "a blanked detail"}, func(t *trial) {
		g, place := t.generator(0), hideouts[t.seed%uint64(len(hideouts))]
		files := map[string]string{
			"flags.tf":                        "terraform { experiments = [module_inherits, module_arguments, template_function] }\n",
			"b/main.tf":                       baseWithASecret,
			".terraform/modules/modules.json": `{"Modules": [{"Key": "", "Dir": "."}, {"Key": "b", "Source": "./b", "Dir": "b"}]}`,
		}
		if place.file != "main.tf" && place.file != "main.tf.json" {
			files["main.tf"] = inheritingCall
		}
		dir := writeFiles(t.T, files)
		t.tellFiles(nil, files)
		for range 6 {
			s := g.secret()
			value := g.secretExpression(s)
			if strings.HasSuffix(place.file, ".json") {
				value = g.asJSON(value)
			}
			whole := strings.ReplaceAll(place.text, "VALUE", value)
			text := g.damaged(whole)
			if readOfTheSecret.MatchString(text) != readOfTheSecret.MatchString(whole) {
				text = whole // A local or for_each that no argument reads is no secret.
			}
			args := append(strings.Fields(oneOf(g, place.commands)), g.pick("-json", "-no-color"))
			if place.file == "" {
				args = append(args, "-var", g.pick(text, text, strings.Replace(text, "=", g.pick(" =", ":", " "), 1)))
			} else {
				text = g.sometimes(8, "\ufeff") + strings.ReplaceAll(text, "\n", g.pick("\n", "\n", "\r\n"))
				writeInto(t.T, dir, map[string]string{place.file: text})
			}
			stdout, stderr, _ := runWith(t.T, nil, candidate, dir, args...)
			output := string(stdout) + string(stderr)
			if s.isIn(output) {
				t.Errorf("-- %s --\n%s\n$ tofu %q\n%s", place.file, text, args, output)
			}
			if strings.Contains(output, "= (sensitive)") {
				t.reach("a blanked line")
			}
			if strings.Contains(output, `"(sensitive)`) {
				t.reach("a blanked detail")
			}
		}
	})
}

package secrets

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"nigari/configs/internal/traverse"
)

// Detail returns the detail of a diagnostic without the secrets that it quotes.
// isSecret reports whether a value holds a sensitive or ephemeral part.
func (l *Ledger) Detail(diag *hcl.Diagnostic, files Files, isSecret func(cty.Value) bool) string {
	if diag.Subject == nil {
		if (diag.Summary == "Invalid -var option" || valueInName.MatchString(diag.Detail)) && l.RootMayHoldSecrets(files) {
			return withoutOptionValue(diag.Detail)
		}
		return diag.Detail
	}
	subject := *diag.Subject
	l.RecordText(subject.Filename, files)
	var source []byte
	if file := files.Loaded[subject.Filename]; file != nil {
		source = file.Bytes
	}
	frame := functionFailure.FindStringSubmatch(diag.Detail)
	switch {
	case l.isValueFromOutside(subject.Filename, files):
		return blankQuoted(diag.Detail, func(string) bool { return true })
	case frame != nil && (l.Touches(subject) || l.readsSecret(diag, isSecret)):
		met := wordsOf(append(argumentsOf(diag), l.literals(source, subject)...))
		return frame[1] + met.blankReason(frame[2]) + "."
	case l.isUnsuitableSecret(diag.Detail) || l.isUnsuitableOverride(diag):
		return blankQuoted(diag.Detail, func(string) bool { return false })
	case !l.Touches(subject):
		return diag.Detail
	case isFunctionFailure(diag):
		return "The function failed. Its reason is not shown, because it may quote a secret."
	}
	return l.withoutWritten(diag.Detail, source, subject)
}

// functionFailure matches HCL's two details for a failed call. They end in the function's own reason.
var functionFailure = regexp.MustCompile(`(?s)^(Invalid value for "[^"]*" parameter: |Call to function "[^"]*" failed: )(.*)\.$`)

func isFunctionFailure(diag *hcl.Diagnostic) bool {
	return diag.Summary == "Invalid function argument" || diag.Summary == "Error in function call"
}

// unsuitableSecret matches OpenTofu's detail for a sensitive value of the wrong type.
// That error points at the variable's declaration, and ends with the value's place, if it has one.
var unsuitableSecret = regexp.MustCompile(`(?s)^The given value is not suitable for .*, which is sensitive: .*?(?:defined at (.*):(\d+),[\d,-]+\.)?$`)

// isUnsuitableSecret reports whether a detail is that one, about a value that the
// ledger holds secret. It names the keys that lead to the wrong part.
func (l *Ledger) isUnsuitableSecret(detail string) bool {
	match := unsuitableSecret.FindStringSubmatch(detail)
	if match == nil {
		return false
	}
	line, _ := strconv.Atoi(match[2])
	return l.HoldsSecrets() || l.SharesLine(hcl.Range{Filename: match[1], Start: hcl.Pos{Line: line}, End: hcl.Pos{Line: line}})
}

// isUnsuitableOverride is the same for OpenTofu's errors about an override file's
// default or type, in a module with a secret. They point at the variable block too.
func (l *Ledger) isUnsuitableOverride(diag *hcl.Diagnostic) bool {
	if diag.Summary != "Invalid default value for variable" || !strings.Contains(strings.ToLower(diag.Detail), "overrid") {
		return false
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.hasInModule(diag.Subject.Filename, Secret)
}

var (
	spaceAfterName = regexp.MustCompile(`^Variable name "([\w-]+) " is invalid due to trailing space\.`)

	// valueInName matches the error for -var "password:c2VjcmV0=", where the first equals sign is the value's.
	valueInName = regexp.MustCompile(`^A variable named "[\pL\pN_-]*[^\pL\pN_"-].*" was assigned on the command line`)
)

// withoutOptionValue rewrites OpenTofu's details for a malformed -var option, which repeat its text.
func withoutOptionValue(detail string) string {
	if match := spaceAfterName.FindStringSubmatch(detail); match != nil {
		return match[0] + ` Did you mean -var="` + match[1] + "=" + placeholder + `"?`
	}
	return `The given -var option "` + placeholder + `" is not correctly specified. ` +
		`Write a variable's name, an equals sign and the value, with no space between them, as in -var="name=value".`
}

// isValueFromOutside reports whether a file name is the one that OpenTofu makes up
// for the text of a -var option, a TF_VAR_ variable or a prompt, and that text may be a secret.
func (l *Ledger) isValueFromOutside(filename string, files Files) bool {
	name, ok := strings.CutPrefix(filename, "<value for var.")
	if !ok || !l.RootMayHoldSecrets(files) {
		return false
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.variables[strings.TrimSuffix(name, ">")] != Public
}

// readsSecret reports whether the expression of a diagnostic reads a local behind
// a secret or, in a root module that holds secrets, any value that is marked as one.
func (l *Ledger) readsSecret(diag *hcl.Diagnostic, isSecret func(cty.Value) bool) bool {
	return diag.Expression != nil && slices.ContainsFunc(diag.Expression.Variables(), func(read hcl.Traversal) bool {
		if l.IsSecretLocal(diag.Subject.Filename, traverse.NameAfter("local", read)) {
			return true
		}
		if !l.HoldsSecrets() || diag.EvalContext == nil {
			return false
		}
		val, diags := read.TraverseAbs(diag.EvalContext)
		return !diags.HasErrors() && isSecret(val)
	})
}

// argumentsOf returns the strings that a failed function received. They may be
// written nowhere, as in file(base64decode("…")).
func argumentsOf(diag *hcl.Diagnostic) []string {
	if diag.Expression == nil || diag.EvalContext == nil {
		return nil
	}
	exprs := []hcl.Expression{diag.Expression}
	if call, ok := diag.Expression.(*hclsyntax.FunctionCallExpr); ok {
		for _, argument := range call.Args {
			exprs = append(exprs, argument)
		}
	}
	var texts []string
	for _, expr := range exprs {
		val, _ := expr.Value(diag.EvalContext)
		val, _ = val.UnmarkDeep()
		for _, part := range cty.DeepValues(val) {
			if part.Type() == cty.String && part.IsKnown() && !part.IsNull() {
				texts = append(texts, part.AsString())
			}
		}
	}
	return texts
}

// Unquote blanks, in the message of a function that failed at rng, the string
// literals of the secret expression around it. Functions quote their arguments.
func (l *Ledger) Unquote(message string, source []byte, rng hcl.Range) string {
	if !l.Touches(rng) {
		return message
	}
	return wordsOf(l.literals(source, rng)).blankReason(message)
}

// literals returns the text of the strings and numbers in the secret expressions that rng overlaps.
func (l *Ledger) literals(source []byte, rng hcl.Range) []string {
	var found []string
	for _, s := range l.hidden(rng.Filename) {
		if !s.overlaps(rng) || s.end > len(source) {
			continue
		}
		text := string(source[s.start:s.end])
		if strings.HasSuffix(rng.Filename, ".json") {
			text = unescape(text)
		}
		tokens, _ := hclsyntax.LexExpression([]byte(text+"\n"), rng.Filename, hcl.InitialPos)
		for _, token := range tokens {
			if token.Type == hclsyntax.TokenQuotedLit || token.Type == hclsyntax.TokenStringLit || token.Type == hclsyntax.TokenNumberLit {
				found = append(found, string(token.Bytes))
			}
		}
	}
	return found
}

// withoutWritten blanks, in the detail of a diagnostic that points at a secret,
// what it repeats of the secret's source text.
func (l *Ledger) withoutWritten(detail string, source []byte, subject hcl.Range) string {
	start, end := linesAround(string(source), subject)
	var written []string
	for _, s := range l.hidden(subject.Filename) {
		if from, to := max(s.start, start), min(s.end, end); s.literal && from < to {
			written = append(written, namedReference.ReplaceAllString(string(source[from:to]), " "))
		}
	}
	secret := wordsOf(written)
	// An error about a reference spells it out, without quotes. A near miss of a real name is no secret.
	pointedAt := string(subject.SliceBytes(source))
	if root, _, isAddress := strings.Cut(pointedAt, "."); isAddress && bareName.MatchString(pointedAt) && l.isResourceType(root) {
		// The address of a resource is no secret.
		secret = wordsOf([]string{strings.ReplaceAll(strings.Join(written, "\n"), pointedAt, " ")})
	}
	if bareName.MatchString(pointedAt) && secret.holdsAll(pointedAt) && !strings.Contains(detail, pointedAt+`". Did you mean`) {
		detail = regexp.MustCompile(`\b`+regexp.QuoteMeta(pointedAt)+`\b`).ReplaceAllString(detail, placeholder)
	}
	detail = blankQuoted(detail, func(content string) bool { return content == pointedAt || secret.holdsAll(content) })
	return secret.blankUnusual(detail)
}

var (
	// namedReference matches a reference that no secret is likely to look like.
	namedReference = regexp.MustCompile(`\b(` + strings.Join(builtinRoots, "|") + `)(\.[\w-]+)+`)
	bareName       = regexp.MustCompile(`^[\w.-]{4,}$`)

	quoted = regexp.MustCompile(`"(?:[^"\\\n]|\\.)*"`)

	// After these words, a quoted string is a name that the configuration declares, or an instance's key.
	beforeName = regexp.MustCompile(`(\b[Vv]ariable|\boutput|Did you mean|\bdefault of|\btype of) $|\bmodule\.[\w-]+\[$`)

	// After these words, it is the key of a value, however that was worked out.
	beforeKey = regexp.MustCompile(`(\bthe key |\belement |\bobject attribute |\[)$`)
)

// blankQuoted blanks the quoted strings of a message that are keys, or that isSecret accepts.
func blankQuoted(message string, isSecret func(content string) bool) string {
	var out strings.Builder
	at := 0
	for _, match := range quoted.FindAllStringIndex(message, -1) {
		before, content, after := message[at:match[0]], message[match[0]+1:match[1]-1], message[match[1]:]
		isDeclared := beforeName.MatchString(before) || strings.HasPrefix(after, ". Did you mean") ||
			strings.HasSuffix(before, "attribute ") && (strings.HasPrefix(after, ":") || strings.HasPrefix(after, " is required"))
		if !isDeclared && (beforeKey.MatchString(before) || word.MatchString(content) && isSecret(content)) {
			content = placeholder
		}
		out.WriteString(before + `"` + content + `"`)
		at = match[1]
	}
	return out.String() + message[at:]
}

// unescape replaces the escape sequences that HCL, JSON and Go have in common.
func unescape(text string) string {
	return escape.ReplaceAllStringFunc(text, func(sequence string) string {
		if r, _, _, err := strconv.UnquoteChar(sequence, '"'); err == nil {
			return string(r)
		}
		return sequence
	})
}

var escape = regexp.MustCompile(`\\(u[[:xdigit:]]{4}|U[[:xdigit:]]{8}|.)`)

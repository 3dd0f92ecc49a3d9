package secrets

import (
	"bytes"
	"regexp"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"nigari/experiments"
)

// RootMayHoldSecrets is [Ledger.HoldsSecrets], but also works before the root
// module is loaded. It then goes by the text of the root module's files.
func (l *Ledger) RootMayHoldSecrets(files Files) bool {
	l.readRoot.Do(func() {
		l.mu.Lock()
		loaded := l.variables != nil
		l.mu.Unlock()
		if loaded {
			return
		}
		root, mentions := files.Root(), false
		for _, file := range root {
			mentions = mentions || waysToASecret.Match(file.Bytes)
		}
		if mentions && anyHasFlags(root, func(string) bool { return true }) {
			l.RecordRoot(nil, false)
		}
	})
	return l.HoldsSecrets()
}

// waysToASecret matches the words without which a module has no secret variable.
var waysToASecret = regexp.MustCompile(`\b(sensitive|ephemeral|inherits)\b`)

// anyHasFlags reports whether one of the chosen configuration files switches an experiment on.
func anyHasFlags(files map[string]*hcl.File, chosen func(filename string) bool) bool {
	for name, file := range files {
		if file != nil && kindOf(name) == configurationFile && chosen(name) && hasFlags(name, file.Bytes) {
			return true
		}
	}
	return false
}

var (
	optInBlocks = &hcl.BodySchema{Blocks: []hcl.BlockHeaderSchema{{Type: "terraform"}, {Type: "language"}}}
	comments    = regexp.MustCompile(`(?m)^\s*(#|//).*|(?s)^\s*/\*.*?\*/`)
	optInList   = regexp.MustCompile(`experiments"?\s*[=:]\s*\[([^]]*)`)
)

func hasFlags(filename string, text []byte) bool {
	if !bytes.Contains(text, []byte("experiments")) {
		return false
	}
	file, _, diags := parse(filename, text)
	if diags.HasErrors() {
		// The parser may have dropped the list along with the mistake, so write it out alone.
		var listed []byte
		for _, list := range optInList.FindAllSubmatch(comments.ReplaceAll(text, nil), -1) {
			for _, keyword := range word.FindAll(list[1], -1) {
				listed = append(append(listed, keyword...), ',')
			}
		}
		file, _ = hclsyntax.ParseConfig([]byte("terraform { experiments = ["+string(listed)+"] }"), filename, hcl.InitialPos)
	}
	content, _, _ := file.Body.PartialContent(optInBlocks)
	for _, optIn := range content.Blocks {
		if keywords, _ := experiments.Decode(optIn); len(keywords) > 0 {
			return true
		}
	}
	return false
}

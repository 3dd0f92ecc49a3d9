package folder

import (
	"archive/zip"
	"bufio"
	"bytes"
	"os"
	"slices"
)

// isStateOrPlan goes by a file's content, since -out and -state take any name, and both hold secrets.
func isStateOrPlan(name string) (bool, error) {
	file, err := os.Open(name)
	if err != nil {
		return false, err
	}
	text := bufio.NewReader(file)
	var found bool
	if start, _ := text.Peek(2); string(start) == "PK" {
		found = isSavedPlan(file)
	} else {
		keys := topLevelKeys(text)
		found = keys["encryption_version"] || keys["terraform_version"] && (keys["lineage"] || keys["format_version"])
	}
	return found, file.Close()
}

func isSavedPlan(file *os.File) bool {
	info, err := file.Stat()
	if err != nil {
		return false
	}
	archive, err := zip.NewReader(file, info.Size())
	return err == nil && slices.ContainsFunc(archive.File, func(f *zip.File) bool { return f.Name == "tfplan" })
}

// topLevelKeys returns the keys that may mark state, of the JSON object that a text starts with. It scans the bytes itself, since
// encoding/json holds each whole value in memory, and a file to copy may be one string of any size.
func topLevelKeys(text *bufio.Reader) map[string]bool {
	const longestKey = len("encryption_version")
	keys := map[string]bool{}
	var last []byte // the start of the last string
	var inString, escaped bool
	for depth := 0; ; {
		c, err := text.ReadByte()
		switch {
		case err != nil:
			return keys
		case inString:
			if inString, escaped = escaped || c != '"', !escaped && c == '\\'; inString && len(last) <= longestKey {
				last = append(last, c)
			}
		case c == ' ' || c == '\t' || c == '\r' || c == '\n':
		case depth == 0 && c != '{':
			return keys
		case c == '"':
			inString, last = true, last[:0]
		case c == '{' || c == '[':
			depth++
		case c == '}' || c == ']':
			if depth--; depth == 0 {
				return keys
			}
		case c == ':' && depth == 1 && (bytes.HasSuffix(last, []byte("_version")) || string(last) == "lineage"):
			keys[string(last)] = true
		}
	}
}

package folder

import (
	"bytes"
	"encoding/json"
	"os"
	"path/filepath"
	"strconv"
	"unicode/utf8"

	"nigari/internal/sorted"
)

// manifestName is the file that lists what was written to a folder, which is how
// a later run tells its own files from other people's.
const manifestName = ".tofu-expand.json"

// manifest has the SHA-256 of each written file, by its path.
type manifest struct {
	Files map[string]string `json:"files"`

	// Quoted has the files whose paths are not UTF-8, which JSON cannot hold. Each key is a Go string literal.
	Quoted map[string]string `json:"quoted_files,omitempty"`
}

// parseManifest returns the digests in a manifest by path, or nil if the text is no manifest.
func parseManifest(text []byte) map[string]string {
	var m manifest
	if json.Unmarshal(bytes.TrimPrefix(text, []byte("\ufeff")), &m) != nil || m.Files == nil {
		return nil
	}
	for quoted, digest := range m.Quoted {
		name, err := strconv.Unquote(quoted)
		if err != nil {
			return nil
		}
		m.Files[name] = digest
	}
	return m.Files
}

func formatManifest(digests map[string]string) []byte {
	m := manifest{map[string]string{}, map[string]string{}}
	for name, digest := range digests {
		if utf8.ValidString(name) {
			m.Files[name] = digest
		} else {
			m.Quoted[strconv.Quote(name)] = digest
		}
	}
	text, _ := json.MarshalIndent(m, "", "  ") // Maps of strings always encode.
	return append(text, '\n')
}

// Listed returns the paths of the files that an earlier run wrote to a folder, in order.
func Listed(dir string) []string {
	text, _ := os.ReadFile(filepath.Join(dir, manifestName)) // Most folders have no list, and Compare reports a damaged one.
	return sorted.Keys(parseManifest(text))
}

// asIn020 returns a path as release 0.2.0 listed it, with U+FFFD for each byte that is not UTF-8.
func asIn020(name string) string { return string([]rune(name)) }

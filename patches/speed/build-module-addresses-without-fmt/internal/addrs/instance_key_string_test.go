// SPDX-License-Identifier: MPL-2.0

package addrs

import (
	"math/rand/v2"
	"strings"
	"testing"
)

func TestWriteKeyIsTheKeysString(t *testing.T) {
	r, pieces := rand.New(rand.NewPCG(20, 20)), []string{"a", " ", "$", "%", "{", "}", `"`, `\`, "\n", "\x7f", "é", "~"}
	keys := []InstanceKey{IntKey(0), IntKey(12)}
	for range 2000 {
		text := ""
		for range r.IntN(4) {
			text += pieces[r.IntN(len(pieces))]
		}
		keys = append(keys, StringKey(text))
	}
	for _, key := range keys {
		var buf strings.Builder
		if writeKey(&buf, key); buf.String() != key.String() {
			t.Fatalf("got %s, want %s", buf.String(), key)
		}
	}
}

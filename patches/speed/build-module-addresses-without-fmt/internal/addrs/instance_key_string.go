// SPDX-License-Identifier: MPL-2.0

package addrs

import "strings"

// writeKey is buf.WriteString(key.String()), without that string where the key
// needs no escapes.
func writeKey(buf *strings.Builder, key InstanceKey) {
	text, ok := key.(StringKey)
	if !ok || strings.ContainsFunc(string(text), func(r rune) bool { return r < ' ' || r > '~' || r == '"' || r == '\\' || r == '{' }) {
		buf.WriteString(key.String())
		return
	}
	buf.WriteString(`["`)
	buf.WriteString(string(text))
	buf.WriteString(`"]`)
}

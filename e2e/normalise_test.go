package e2e

import (
	"bytes"
	"encoding/json"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"testing"
)

// This file removes what differs between two runs of stock, and nothing else.
// A long run with NET_TOFU set to stock shows whether that is enough.

// diagnostic is an error or warning in the output of a command with -json.
type diagnostic struct{ Severity, Summary, Detail string }

func diagnostics(t *testing.T, out []byte, severity string) []diagnostic {
	var found []diagnostic
	for line := range bytes.Lines(out) {
		var message struct{ Diagnostic diagnostic }
		if decode(t, line, &message); message.Diagnostic.Severity == severity {
			found = append(found, message.Diagnostic)
		}
	}
	return found
}

func errorSummaries(t *testing.T, out []byte) string {
	var summaries []string
	for _, d := range diagnostics(t, out, "error") {
		summaries = append(summaries, d.Summary)
	}
	slices.Sort(summaries)
	return strings.Join(slices.Compact(summaries), "; ")
}

var (
	clock = regexp.MustCompile(`"@?timestamp":"[^"]*"|"elapsed_seconds":\d+| after \d+m?\d*s`)
	// A cycle is listed from any of its nodes.
	cycle = regexp.MustCompile(`Cycle: ((?:[^"\\]|\\.)*)`)
	// A deposed object gets eight random digits.
	deposedKey = regexp.MustCompile(`(deposed(?: object|_key)?(?:": ?"| ))[0-9a-f]{8}`)
)

func withoutChance(text []byte) []byte { return deposedKey.ReplaceAll(text, []byte("${1}KEY")) }

// messages are the lines of a command with -json. Independent objects report in any order.
func messages(_ *testing.T, out []byte) []string {
	text := cycle.ReplaceAllStringFunc(string(clock.ReplaceAll(withoutChance(out), nil)), func(found string) string {
		return strings.Join(slices.Sorted(strings.SplitSeq(cycle.FindStringSubmatch(found)[1], ", ")), ", ")
	})
	all := strings.Split(text, "\n")
	all = slices.DeleteFunc(all, func(line string) bool { return strings.Contains(line, `"type":"apply_progress"`) })
	slices.Sort(all)
	return all
}

func graphLines(_ *testing.T, out []byte) []string {
	all := strings.Split(string(withoutChance(out)), "\n")
	slices.Sort(all)
	return all
}

func planJSON(t *testing.T, out []byte) []string {
	var plan map[string]json.RawMessage
	decode(t, withoutChance(out), &plan)
	delete(plan, "timestamp")
	return members(t, plan)
}

func stateJSON(t *testing.T, text []byte) []string {
	if len(text) == 0 {
		return nil
	}
	var state map[string]json.RawMessage
	decode(t, withoutChance(text), &state)
	delete(state, "lineage")
	delete(state, "serial") // After some failed applies it differs between two runs of stock.
	state["resources"] = withoutEmptyResources(t, state["resources"])
	return members(t, state)
}

// withoutEmptyResources drops each resource that has no instance and is in a repeated module. There an instance does not wait
// for the step that adds its resource to state. If its creation fails, the order of the two decides whether the entry stays.
func withoutEmptyResources(t *testing.T, list json.RawMessage) json.RawMessage {
	var resources []json.RawMessage
	decode(t, list, &resources)
	kept, err := json.Marshal(slices.DeleteFunc(resources, func(text json.RawMessage) bool {
		var resource struct {
			Module    string
			Instances []json.RawMessage
		}
		decode(t, text, &resource)
		return len(resource.Instances) == 0 && strings.Contains(resource.Module, "[")
	}))
	if err != nil {
		t.Fatal(err)
	}
	return kept
}

// unordered are the keys of lists that stock writes in any order.
var unordered = []string{"relevant_attributes", "child_modules", "check_results", "objects"}

// members flattens an object into lines such as `/resources/0/name = "a"`, which make a readable diff.
func members(t *testing.T, object map[string]json.RawMessage) []string {
	var all []string
	for _, key := range slices.Sorted(maps.Keys(object)) {
		for _, line := range leaves(t, object[key], slices.Contains(unordered, key)) {
			all = append(all, "/"+key+line)
		}
	}
	return all
}

func leaves(t *testing.T, node json.RawMessage, anyOrder bool) []string {
	var all []string
	switch node[0] {
	case '{':
		var object map[string]json.RawMessage
		decode(t, node, &object)
		all = members(t, object)
	case '[':
		var list []json.RawMessage
		var items [][]string
		decode(t, node, &list)
		for _, item := range list {
			items = append(items, leaves(t, item, false))
		}
		if anyOrder {
			slices.SortFunc(items, slices.Compare)
		}
		for i, item := range items {
			for _, line := range item {
				all = append(all, fmt.Sprint("/", i, line))
			}
		}
	}
	if len(all) == 0 {
		return []string{" = " + string(node)}
	}
	return all
}

package describe

import (
	"fmt"
	"slices"
	"strings"

	"nigari/internal/suggest"
)

// markdownSection is a part of the Markdown, by its name in -sections.
type markdownSection string

const (
	variablesSection      markdownSection = "variables"
	providersSection      markdownSection = "providers"
	fixedSection          markdownSection = "fixed"
	leftOutSection        markdownSection = "left-out-variables"
	argumentsSection      markdownSection = "arguments"
	resourcesSection      markdownSection = "resources"
	outputsSection        markdownSection = "outputs"
	leftOutOutputsSection markdownSection = "left-out-outputs"
)

// allSections are in the order in which they are printed without -sections.
var allSections = []markdownSection{
	variablesSection, providersSection, fixedSection, leftOutSection, argumentsSection, resourcesSection, outputsSection, leftOutOutputsSection,
}

// sectionList is the value of -sections, in the order given. It is nil for all sections.
type sectionList []markdownSection

func (l *sectionList) String() string { return fmt.Sprint(*l) }

// Set adds the names in a list with commas.
func (l *sectionList) Set(list string) error {
	var names []string
	for _, s := range allSections {
		names = append(names, string(s))
	}
	for name := range strings.SplitSeq(list, ",") {
		name = strings.TrimSpace(name)
		if !slices.Contains(names, name) {
			return fmt.Errorf("%q is no section.%s The sections are %s", name, suggest.Sentence(name, names), strings.Join(names, ", "))
		}
		if !slices.Contains(*l, markdownSection(name)) {
			*l = append(*l, markdownSection(name))
		}
	}
	return nil
}

package main

import (
	"encoding/json"
	"fmt"
	"strings"
)

// release is a version of OpenTofu in the Go module cache.
type release struct {
	Version string
	Dir     string
}

// download fetches a module, at the version that root pins unless the query names one.
func download(root, query string) (release, error) {
	var r release
	out, err := output(goCommand(root, "off", "mod", "download", "-json", query))
	if err != nil {
		return r, fmt.Errorf("downloading OpenTofu: %w\n%s", err, out)
	}
	return r, json.Unmarshal([]byte(out), &r)
}

// goMod is what we need of a go.mod file.
type goMod struct {
	Go      string
	GoDebug []struct{ Key, Value string }
	Require []moduleVersion
	Replace []replacement
}

type replacement struct{ Old, New moduleVersion }

type moduleVersion struct{ Path, Version string }

func (m moduleVersion) String() string {
	return strings.TrimSuffix(m.Path+"@"+m.Version, "@")
}

func readGoMod(dir string) (goMod, error) {
	var mod goMod
	out, err := output(goCommand(dir, "off", "mod", "edit", "-json"))
	if err != nil {
		return mod, err
	}
	return mod, json.Unmarshal([]byte(out), &mod)
}

//go:build unix

package main

import (
	"fmt"
	"strings"
)

// releaseRow compares a release check of 500 wrappers with one of 50. Their base is the VPC module, if that is given.
func releaseRow(nigari string, vpc realModule) (row, error) {
	base, name := modules("plan", 1), "a wide base"
	if vpc.dir != "" {
		var err error
		if base, err = vpc.calls(0, 0); err != nil {
			return row{}, err
		}
		name = "the VPC module"
	}
	return row{"`interface -recursive -diff`, 500 wrappers of " + name, "Nigari at 50", subject{nigari, release(500, base)}, subject{nigari, release(50, base)}}, nil
}

// release has two versions of a catalogue of wrappers, over the module in the folder
// "inner" of base. The earlier version is in the folder "last". Every wrapper has
// changed: its call has a new name, and a moved block.
func release(wrappers int, base workload) workload {
	const command = "interface -recursive -diff=last -fail-on=destroy,weaken,breaking"
	return workload{name: fmt.Sprint("release-", wrappers), command: command, files: func() map[string]string {
		files := map[string]string{}
		for path, text := range base.files() {
			if strings.HasPrefix(path, "inner/") {
				files[path], files["last/"+path] = text, text
			}
		}
		for i := range wrappers {
			path := fmt.Sprintf("wrapper%d/main.tf", i)
			text := strings.NewReplacer("./inner", "../inner", "inherits {}", fmt.Sprintf(`inherits { prefix = "w%d_" }`, i)).Replace(wrapper(inherits))
			files["last/"+path] = text
			files[path] = strings.Replace(text, `module "base"`, `module "renamed"`, 1) + "moved {\n  from = module.base\n  to = module.renamed\n}\n"
		}
		return files
	}}
}

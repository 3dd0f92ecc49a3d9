package main

import (
	"fmt"
	"os/exec"
	"runtime"
	"slices"
	"strings"
)

// platform is a target of the Go compiler.
type platform struct{ os, arch string }

var host = platform{runtime.GOOS, runtime.GOARCH}

// parsePlatforms reads a list such as "linux/amd64 darwin/arm64". An empty one means the host.
func parsePlatforms(list string) ([]platform, error) {
	known, err := output(exec.Command("go", "tool", "dist", "list"))
	if err != nil {
		return nil, err
	}
	var platforms []platform
	for name := range strings.FieldsSeq(strings.ReplaceAll(list, ",", " ")) {
		if !slices.Contains(strings.Fields(known), name) {
			return nil, fmt.Errorf(`%q is not a platform. Write OS/ARCH, as in PLATFORMS="linux/amd64 darwin/arm64"; "go tool dist list" names them all`, name)
		}
		os, arch, _ := strings.Cut(name, "/")
		if each := (platform{os, arch}); !slices.Contains(platforms, each) {
			platforms = append(platforms, each)
		}
	}
	if len(platforms) == 0 {
		return []platform{host}, nil
	}
	return platforms, nil
}

func (t platform) executable(name string) string {
	if t.os == "windows" {
		return name + ".exe"
	}
	return name
}

// target makes a go command work for this platform.
func (t platform) target(cmd *exec.Cmd) *exec.Cmd {
	cmd.Env = append(cmd.Env, "GOOS="+t.os, "GOARCH="+t.arch)
	return cmd
}

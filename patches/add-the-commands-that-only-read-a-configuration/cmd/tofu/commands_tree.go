// SPDX-License-Identifier: MPL-2.0

package main

import (
	"nigari/configs/collapse"
	"nigari/configs/describe"
	"nigari/configs/expand"
	"nigari/configs/tree"

	"github.com/mitchellh/cli"

	"github.com/opentofu/opentofu/internal/command"
)

// addTreeCommands adds the commands that only read the configuration.
func addTreeCommands(meta command.Meta) {
	for _, each := range []tree.Command{describe.Command, collapse.Command, expand.Command} {
		commands[each.Name] = func() (cli.Command, error) {
			return &command.TreeCommand{Meta: meta, Command: each}, nil
		}
	}
}

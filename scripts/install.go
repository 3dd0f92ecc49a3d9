package main

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
)

// install builds the binary into prefix/bin. There is no default prefix,
// because the binary takes the place of any other tofu there.
func (p *project) install(prefix string) error {
	if prefix == "" {
		return errors.New(`say where to install, as in "make install PREFIX=$HOME/.local"`)
	}
	if strings.HasPrefix(prefix, "~") {
		return errors.New(`the shell did not expand the "~" in PREFIX. Write $HOME instead`)
	}
	dir, err := filepath.Abs(filepath.Join(prefix, "bin"))
	if err != nil {
		return err
	}
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return err
	}
	if err := p.applyExported(); err != nil {
		return err
	}
	binary := filepath.Join(dir, host.executable("tofu"))
	if err := p.compilePatched(binary, host); err != nil {
		return err
	}
	p.say("Installed " + binary + ".")
	return nil
}

package main

import (
	"errors"
	"fmt"
)

var errUpgrading = errors.New(treeDir + ` is on its way to another release. Finish with the same "make upgrade", or go back with "make discard"`)

// export writes the tree's commits to patches/.
func (p *project) export() error {
	st, err := p.readStamp()
	if err != nil {
		return err
	}
	if st == (stamp{}) {
		return errors.New(`there is no ` + treeDir + ` to export. Run "make apply" first`)
	}
	old, err := p.readSeries()
	if err != nil {
		return err
	}
	if st.Series != old.digest() || st.Upstream != p.upstream.Version {
		return errors.New(`patches/ or the pin has changed since the series was applied, and an export would undo that. Run "make apply" first`)
	}
	return p.exportSeries(st.Failed)
}

// exportSeries overwrites patches/. failed names a patch that did not apply, if any.
func (p *project) exportSeries(failed string) error {
	s, err := p.formatSeries(upstreamTag)
	if err != nil {
		return err
	}
	if failed != "" && len(s) == 0 {
		return fmt.Errorf(`patches/%s was not mended, and an export would erase the series. Run "make discard" to try again`, failed)
	}
	if err := p.writeSeries(s); err != nil {
		return err
	}
	p.say(fmt.Sprintf("Exported %d patches.", len(s)))
	return p.writeStamp(s, "")
}

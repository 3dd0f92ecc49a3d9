package collapse

import (
	"fmt"
	"os"
	"path/filepath"

	"github.com/hashicorp/hcl/v2"

	"nigari/configs/internal/write"
	"nigari/configs/tree"
)

// afterRepair makes a command finish or undo the work of a killed run before it loads the files as they are, and say so.
func afterRepair(run func(tree.Host, []string) (int, hcl.Diagnostics)) func(tree.Host, []string) (int, hcl.Diagnostics) {
	return func(host tree.Host, args []string) (int, hcl.Diagnostics) {
		var repairs hcl.Diagnostics
		repairing := host
		repairing.Load = func(edits map[string][]byte) (*tree.Module, hcl.Diagnostics) {
			if edits != nil {
				return host.Load(edits)
			}
			loaded, diags := write.Load(host)
			if diags.HasErrors() {
				return nil, diags
			}
			repairs = repairs.Extend(diags)
			return loaded, nil
		}
		status, diags := run(repairing, args)
		return status, repairs.Extend(diags)
	}
}

// writeChange changes all of the files or none. It refuses if a file of the loaded configuration has changed since.
func writeChange(loaded *tree.Module, files []rewritten) hcl.Diagnostics {
	change := write.NewChange()
	dir, err := write.Real(".")
	if err == nil && loaded != nil {
		err = change.DependOn(loaded)
	}
	for _, f := range files {
		if err == nil {
			err = f.addTo(change, filepath.Join(dir, f.name))
		}
	}
	if err == nil {
		err = change.Apply()
	}
	if err != nil {
		return write.Failure("Cannot write the files", err)
	}
	return nil
}

func (f rewritten) addTo(change *write.Change, name string) error {
	info, err := os.Stat(name)
	switch {
	case os.IsNotExist(err):
		return write.ChangedError(name)
	case err != nil:
		return err
	case info.Mode()&0o200 == 0:
		return fmt.Errorf("%s is read-only. Make it writable", f.name)
	case f.isDeleted():
		change.Delete = append(change.Delete, name)
	default:
		change.Write[name] = write.File{Bytes: f.bytes(), Mode: info.Mode().Perm()}
	}
	return nil
}

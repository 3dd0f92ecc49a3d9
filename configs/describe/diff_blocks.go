package describe

import (
	"path"
	"path/filepath"
	"strings"

	"nigari/configs/internal/contents"
	"nigari/configs/tree"
)

// placedMove is a moved block in the module of one folder, whichever file holds it.
type placedMove struct {
	folder, from, to string
}

func placeOf(m *contents.Moved) placedMove {
	return placedMove{path.Dir(m.File), m.From, m.To}
}

// sameMovesBelow returns the blocks, in the modules that top calls, which would do the job of a block that
// is suggested for top. The innermost is last.
func sameMovesBelow(top *tree.Module, m *contents.Moved) []placedMove {
	move := placeOf(m)
	var same []placedMove
	if move.folder != folderOf(top) { // The block is already in a called module, since that has several instances.
		same = append(same, move)
	}
	for module := moduleIn(top, move.folder); module != nil; {
		call, _, _ := strings.Cut(strings.TrimPrefix(move.from, "module."), ".")
		from, inFrom := strings.CutPrefix(move.from, "module."+call+".")
		to, inTo := strings.CutPrefix(move.to, "module."+call+".")
		if module = module.Children[call]; module == nil || !inFrom || !inTo {
			break
		}
		move = placedMove{folderOf(module), from, to}
		same = append(same, move)
	}
	return same
}

func folderOf(m *tree.Module) string {
	return filepath.ToSlash(filepath.Clean(m.Dir))
}

// moduleIn returns a module at or below top that is in a folder, or nil.
func moduleIn(top *tree.Module, folder string) *tree.Module {
	if folderOf(top) == folder {
		return top
	}
	for _, child := range top.Children {
		if found := moduleIn(child, folder); found != nil {
			return found
		}
	}
	return nil
}

// keepInnermostBlocks leaves one moved block for each change. A rename in one module changes addresses in
// every module that calls it, but the block in the module that changed serves those too.
func keepInnermostBlocks(pairs []*modulePair) {
	files := map[placedMove]string{}
	for _, p := range pairs {
		for _, each := range p.result.Changes {
			if each.Moved != nil && placeOf(each.Moved).folder == filepath.ToSlash(p.folder) {
				files[placeOf(each.Moved)] = each.Moved.File
			}
		}
	}
	for _, p := range pairs {
		for i, same := range p.movesBelow {
			for _, move := range same {
				if file := files[move]; file != "" {
					p.result.Changes[i].Moved, p.result.Changes[i].KeptBy = nil, file
				}
			}
		}
	}
}

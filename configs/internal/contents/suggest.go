package contents

import (
	"path/filepath"
	"slices"
	"strings"
)

// mostRounds is how many moved blocks are suggested for one object, whose calls, name and keys may each need one.
const mostRounds = 8

// withSuggestions adds the moved blocks that clearly keep lost objects, and returns
// the replay with those. Each round starts from where the blocks so far lead.
func (r *replay) withSuggestions() *replay {
	result := r
	for range mostRounds {
		more := result.suggest()
		if len(more) == 0 {
			break
		}
		result = newReplay(r.before, r.callers, slices.Concat(result.statements, more))
	}
	// A block may take along an object that was safe without it.
	lost := map[string]bool{}
	for _, o := range r.objects {
		lost[o.old.block()] = lost[o.old.block()] || o.loss != nil
	}
	if slices.ContainsFunc(result.objects, func(o *object) bool { return o.isMisplaced() && !lost[o.old.block()] }) {
		return r
	}
	return result
}

// suggest returns blocks for whole calls if there are any, since those may be enough.
func (r *replay) suggest() []*statement {
	pairs := r.pairs()
	var forCalls, others []*statement
	byModules := map[[2]string]*statement{}
	for _, p := range pairs {
		modules := [2]string{p.from.module().String(), p.to.module().block()}
		sameName := p.from.last().name == p.to.last().name
		if _, tried := byModules[modules]; sameName && !tried {
			byModules[modules] = r.callStatement(p, pairs)
		}
		if sameName && byModules[modules] != nil {
			forCalls = append(forCalls, byModules[modules])
		} else if s := r.statement(p.from, p.to); s != nil {
			others = append(others, s)
		}
	}
	for _, o := range r.objects {
		if o.loss == nil || o.loss.cause == blockGone {
			continue
		}
		from := o.at[:o.loss.hop+1]
		if in, _ := r.after.record.instancesAt(from); o.loss.cause == otherKind || in.By == byForEach && !from.last().several {
			if s := r.statement(from, calls(from.block())); s != nil && (!from.last().several || in.By != byForEach) {
				others = append(others, s)
			}
		}
	}
	if len(forCalls) > 0 {
		others = outermost(forCalls)
	}
	// No address may be moved from twice, or to twice.
	taken := map[string]bool{}
	claim := func(s *statement) bool {
		from, to := "from "+join(s.in.address, s.from.String()), "to "+join(s.in.address, s.to.String())
		free := !taken[from] && !taken[to]
		taken[from], taken[to] = true, taken[to] || free
		return free
	}
	for _, s := range r.statements {
		claim(s)
	}
	return slices.DeleteFunc(others, func(s *statement) bool { return !claim(s) })
}

// outermost leaves a call that is inside another moving call to the next round. OpenTofu
// takes two blocks for a cycle if both the from and the to of one lie inside those of the other.
func outermost(all []*statement) []*statement {
	moving := map[string]bool{}
	for _, s := range all {
		moving[join(s.in.address, s.from.block())] = true
	}
	return slices.DeleteFunc(all, func(s *statement) bool {
		for caller, _ := splitCall(join(s.in.address, s.from.block())); caller != ""; caller, _ = splitCall(caller) {
			if moving[caller] {
				return true
			}
		}
		return false
	})
}

// pair is a lost object's address, and that of the new resource which takes its place.
type pair struct {
	from, to address
}

// candidate is a resource that has lost its objects, or a new one that gets none.
type candidate struct {
	at     address
	module string // in its own record
	name   string
	hash   string

	best  *candidate // nil if several are equally good
	score []int
}

// mostAlike is how many new resources may share a trait. More say nothing, and would make the search quadratic.
const mostAlike = 100

// traits returns what a resource must share at least one of with the one that takes its place: its
// type together with its name, its content or its module.
func (c *candidate) traits() [][2]string {
	kind, _, _ := strings.Cut(c.name, ".")
	return [][2]string{{c.name, "name"}, {kind, "content " + c.hash}, {kind, "in " + c.at.module().block()}}
}

// pairs matches the resources of one type that are each other's only best match.
func (r *replay) pairs() []pair {
	var lost []*candidate
	seen := map[string]bool{}
	for _, o := range r.objects {
		if block := o.at.block(); !seen[block] && o.loss != nil && o.loss.cause == blockGone {
			module, name := o.old.module().block(), o.old.last().name
			lost = append(lost, &candidate{at: o.at, module: module, name: name, hash: r.before.Modules[module].Fingerprints[name].hash()})
		}
		seen[o.at.block()] = true
	}
	fresh := map[[2]string][]*candidate{} // by each of their traits
	for module, m := range r.after.record.Modules {
		for name := range m.Resources {
			if len(lost) > 0 && !seen[join(module, name)] {
				next := &candidate{at: calls(join(module, name)), module: module, name: name, hash: m.Fingerprints[name].hash()}
				for _, trait := range next.traits() {
					fresh[trait] = append(fresh[trait], next)
				}
			}
		}
	}
	unused := r.unusedContents()
	likeness := map[[2]string][]int{}
	for _, old := range lost {
		here := old.at.module().block()
		alike := map[*candidate]bool{}
		for _, trait := range old.traits() {
			if len(fresh[trait]) <= mostAlike {
				for _, next := range fresh[trait] {
					alike[next] = true
				}
			}
		}
		for next := range alike {
			modules := [2]string{old.module, next.module}
			if likeness[modules] == nil {
				likeness[modules] = r.likeness(old.module, next.module)
			}
			sameName, sameBody, sameModule := old.name == next.name, old.hash == next.hash, here == next.module
			if sameModule || sameBody && sameName || (sameName || sameBody) && likeness[modules][0] > 0 {
				score := append([]int{count(sameName, sameBody, sameModule), count(sameName), count(sameBody)}, likeness[modules]...)
				// Among equals, a resource that has no instances here, or is the like of one that had none, comes last.
				in := r.after.record.Modules[next.module].Resources[next.name]
				score = append(score, count(!in.Constant || len(in.Keys) > 0, !unused[[2]string{old.module, next.hash}]))
				old.consider(next, score)
				next.consider(old, score)
			}
		}
	}
	var found []pair
	for _, old := range lost {
		if old.best != nil && old.best.best == old {
			found = append(found, pair{old.at, old.best.at})
		}
	}
	return found
}

// unusedContents holds the module and the hash of each old resource that could have no instance.
func (r *replay) unusedContents() map[[2]string]bool {
	unused := map[[2]string]bool{}
	for module, m := range r.before.Modules {
		for name, in := range m.Resources {
			if in.Constant && len(in.Keys) == 0 {
				unused[[2]string{module, m.Fingerprints[name].hash()}] = true
			}
		}
	}
	return unused
}

func count(conditions ...bool) int {
	return len(slices.DeleteFunc(conditions, func(holds bool) bool { return !holds }))
}

func (c *candidate) consider(other *candidate, score []int) {
	switch slices.Compare(score, c.score) {
	case 1:
		c.best, c.score = other, score
	case 0:
		c.best = nil
	}
}

// likeness ranks how alike an old and a new module are: whether half of the old one's
// resources are there by name or content, and how many arguments and calls on the way are the same.
func (r *replay) likeness(old, next string) []int {
	was, is := r.before.Modules[old], r.after.record.Modules[next]
	hashes := map[string]bool{}
	for name := range is.Resources {
		hashes[is.Fingerprints[name].hash()] = true
	}
	kept := 0
	for name := range was.Resources {
		_, named := is.Resources[name]
		kept += count(named || hashes[was.Fingerprints[name].hash()])
	}
	sameArguments, sameCalls := 0, 0
	for old != "" && next != "" {
		oldCaller, oldCall := splitCall(old)
		caller, call := splitCall(next)
		for name, f := range r.before.Modules[oldCaller].Fingerprints {
			if argument, ok := strings.CutPrefix(name, oldCall+"."); ok {
				sameArguments += count(f.hash() == r.after.record.Modules[caller].Fingerprints[call+"."+argument].hash())
			}
		}
		sameCalls += count(oldCall == call, r.before.Modules[old].Source == r.after.record.Modules[next].Source)
		old, next = oldCaller, caller
	}
	return []int{count(2*kept >= len(was.Resources)), sameArguments, sameCalls}
}

// callStatement returns a block that moves the outermost call that it can, or nil.
// All the pairs below that call must agree on where it goes.
func (r *replay) callStatement(p pair, all []pair) *statement {
	shared := 0
	for shared < min(len(p.from), len(p.to))-1 && p.from[len(p.from)-1-shared].name == p.to[len(p.to)-1-shared].name {
		shared++
	}
	for ; shared > 0; shared-- {
		from, to := p.from[:len(p.from)-shared], p.to[:len(p.to)-shared]
		if _, declared := r.after.record.instancesAt(from); declared {
			continue
		}
		oldPrefix, newPrefix := from.block()+".", to.block()+"."
		elsewhere := slices.ContainsFunc(all, func(other pair) bool {
			return len(other.from) > len(from) && other.from[len(from)-1].name == from.last().name &&
				strings.HasPrefix(other.from.block(), oldPrefix) && !strings.HasPrefix(other.to.block(), newPrefix)
		})
		if s := r.statement(from, to); s != nil && !elsewhere && !r.isBlocked(s, s.move(p.from)) {
			return s
		}
	}
	return nil
}

// statement returns a block from an address to a block of the new configuration. It
// is nil if a key would have to be guessed, or if the block has no module to go in.
//
// That module is the top one, unless the way leads through a call with several
// instances. The block then has to be inside that call, whose module must be local.
func (r *replay) statement(from, to address) *statement {
	inside, shared := 0, 0
	for ; shared < min(len(from), len(to))-1 && from[shared].name == to[shared].name; shared++ {
		if from[shared].several {
			inside = shared + 1
		}
	}
	s := &statement{in: r.after.sites[from[:inside].block()], module: calls(from[:inside].block()), from: slices.Clone(from[inside:]), suggested: true}
	if s.in == nil || s.in.PackageDir != r.after.top.PackageDir || slices.ContainsFunc(s.from.module(), func(h hop) bool { return h.several }) {
		return nil
	}
	for i := inside; i < len(to); i++ {
		in, _ := r.after.record.instancesAt(to[:i+1])
		key, clear := in.onlyKey()
		switch {
		case i < shared:
			key = from[i].key
		case i == len(to)-1 && in.takes(from.last().key) && from.block() != to.block():
			key, s.from[len(s.from)-1].key = "", ""
		case !clear || i == len(to)-1 && from.last().several && from.last().key != "[0]":
			return nil
		}
		s.to = append(s.to, hop{name: to[i].name, key: key})
	}
	if s.from.String() == s.to.String() {
		return nil
	}
	return s
}

// file returns where a suggested block belongs: beside the block that it moves to.
func (s *statement) file() string {
	kind, name := "resource", s.to[0].name
	if s.to[0].isCall() {
		kind, name, _ = strings.Cut(name, ".")
	}
	file := s.in.Declarations(kind, name)[0].DefRange.Filename
	if strings.HasSuffix(file, ".json") {
		file = filepath.Join(s.in.Dir, "moved.tf")
	}
	return filepath.ToSlash(file)
}

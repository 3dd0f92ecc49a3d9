package contents

import (
	"cmp"
	"slices"
	"strings"

	"nigari/configs/inherit"
	"nigari/configs/moves"
	"nigari/internal/sorted"
)

// object is one or more instances of an old resource, which all fare alike.
type object struct {
	old, at address

	// byDefault is false if a caller who sets only the required variables is sure not to have it.
	byDefault bool

	used    []*statement
	removed *statement
	loss    *loss // nil if the new configuration keeps it
}

// loss says why an object would be destroyed.
type loss struct {
	cause cause
	hop   int      // the index in the object's new address
	keys  []string // those that are sure to go, if the cause is fewerKeys
}

// cause is why a hop of an address does not fit the new configuration.
type cause string

const (
	blockGone cause = "gone"
	otherKind cause = "kind" // The block's instances have another kind of key, or none.
	fewerKeys cause = "keys" // The block has, or may have, lost instances.
)

// isMisplaced reports whether the object's address cannot exist any more, whatever a caller sets.
func (o *object) isMisplaced() bool {
	return o.loss != nil && o.loss.cause != fewerKeys
}

// replay does to the addresses of an old record what a plan of the new configuration would do to a state.
type replay struct {
	before     *Record
	after      *Reader
	callers    *callers
	statements []*statement
	objects    []*object

	// withCarried is statements, and the blocks that [moves.Carried] restates for adopted objects.
	withCarried []*statement

	// occupied holds the module instances, resources and resource instances in which an object stays.
	occupied map[string]bool

	hasWrapper bool
}

func newReplay(before *Record, callers *callers, statements []*statement) *replay {
	after := callers.reader
	r := &replay{before: before, after: after, callers: callers, statements: slices.Clone(statements), occupied: map[string]bool{}}
	// OpenTofu moves what is inside a module before it moves the module.
	innermostFirst := func(a, b *statement) int { return cmp.Compare(len(b.module)+len(b.from), len(a.module)+len(a.from)) }
	slices.SortStableFunc(r.statements, innermostFirst)
	r.withCarried = slices.Concat(r.statements, carried(after, statements))
	slices.SortStableFunc(r.withCarried, innermostFirst)
	for _, s := range after.sites {
		r.hasWrapper = r.hasWrapper || len(s.Calls) > 0
	}
	r.listObjects()
	for _, o := range r.objects {
		if !slices.ContainsFunc(r.statements, func(s *statement) bool { return s.to != nil && s.startsWith(o.old, s.from) }) {
			r.occupied[o.old.String()], r.occupied[o.old.module().String()] = true, true
			r.occupied[wholeResource(o.old)] = true
		}
	}
	for _, o := range r.objects {
		r.follow(o)
	}
	return r
}

func wholeResource(a address) string {
	return join(a.module().String(), a.last().name) + "[all]"
}

// mostSplits keeps the objects from doubling at each of many nested calls with count. Below
// that depth the instance [0] is not told apart, so a count that is gone there is a risk.
const mostSplits = 64

// listObjects tells apart only the keys that a moved block names, or that OpenTofu moves by itself.
func (r *replay) listObjects() {
	named := map[string][]string{} // by "module", or a resource's type
	for _, s := range r.withCarried {
		for _, h := range s.from {
			if kind, _, _ := strings.Cut(h.name, "."); h.key != "" && !slices.Contains(named[kind], h.key) {
				named[kind] = append(named[kind], h.key)
			}
		}
	}
	extend := func(all []*object, name string, in Instances) []*object {
		var longer []*object
		kind, _, _ := strings.Cut(name, ".")
		keys := named[kind]
		if in.By == byCount && (in.AtMostOne || len(all) <= mostSplits) {
			keys = append([]string{"[0]"}, keys...)
		}
		for _, h := range hopsOf(name, &in, keys) {
			for _, o := range all {
				a := append(slices.Clone(o.old), h)
				longer = append(longer, &object{old: a, at: a, byDefault: o.byDefault && (in.keys() == nil || len(h.among(in.keys())) > 0)})
			}
		}
		return longer
	}
	instances := map[string][]*object{"": {{byDefault: true}}}
	for _, module := range sorted.Keys(r.before.Modules) {
		m := r.before.Modules[module]
		if caller, call := splitCall(module); module != "" {
			instances[module] = extend(instances[caller], call, m.Instances)
		}
		for _, name := range sorted.Keys(m.Resources) {
			r.objects = append(r.objects, extend(instances[module], name, m.Resources[name])...)
		}
	}
	r.objects = slices.DeleteFunc(r.objects, func(o *object) bool { return r.before.hasMovedAway(o.old) })
}

// hasMovedAway reports whether a moved block of the record leads away from an instance on the way to an address.
// No state that the record's module has applied holds an object there, since OpenTofu refuses a plan that still has that instance.
func (r *Record) hasMovedAway(a address) bool {
	for start := range a {
		m := r.Modules[a[:start].block()]
		for end := start + 1; m != nil && end <= len(a); end++ {
			if from := a[start:end].String(); from != a[start:end].block() && m.Fingerprints["moved "+from] != "" {
				return true
			}
		}
	}
	return false
}

func hopsOf(name string, in *Instances, named []string) []hop {
	other := hop{name: name, key: otherKeys, origin: in}
	switch {
	case in.By == byCount:
		other.key = otherIndexes
	case in.By != byForEach:
		other.key, named = "", []string{""}
	case in.Constant && len(in.Keys) == 1:
		named = in.Keys
	}
	var hops []hop
	for _, key := range named {
		possible := in.takes(key) && (!in.Constant || slices.Contains(in.Keys, key)) && (!in.AtMostOne || key == "[0]")
		if possible && !slices.Contains(other.named, key) {
			hops, other.named = append(hops, hop{name: name, key: key, origin: in}), append(other.named, key)
		}
	}
	if other.isOther() && !in.AtMostOne && (!in.Constant || len(other.among(in.Keys)) > 0) {
		hops = append(hops, other)
	}
	for i := range hops {
		hops[i].several = len(hops) > 1 || hops[i].isOther()
	}
	return hops
}

// follow takes an object through the moves that OpenTofu implies, the moved blocks and adoption, in a plan's order.
func (r *replay) follow(o *object) {
	r.implyMoves(o, false)
	r.applyStatements(o, r.statements)
	// An invalid moved block can undo each adoption. No valid one needs more rounds than there are modules.
	for round := 0; r.hasWrapper && round < len(r.after.sites); round++ {
		if r.implyMoves(o, true); !r.adopt(o) {
			break
		}
		r.implyMoves(o, false)
		r.applyStatements(o, r.withCarried)
	}
	if o.loss = r.fit(o); o.isMisplaced() {
		for _, s := range r.statements {
			if s.to == nil && s.startsWith(o.at, s.from) {
				o.removed, o.loss = s, nil
			}
		}
	}
}

func (r *replay) applyStatements(o *object, statements []*statement) {
	var done []*statement
	for {
		i := slices.IndexFunc(statements, func(s *statement) bool {
			return s.to != nil && !slices.Contains(done, s) && s.startsWith(o.at, s.from) && !r.isBlocked(s, s.move(o.at))
		})
		if i < 0 {
			return
		}
		s := statements[i]
		o.at, o.used, done = s.move(o.at), append(o.used, s), append(done, s)
	}
}

// isBlocked reports whether state has something in the place that a moved block leads to.
func (r *replay) isBlocked(s *statement, to address) bool {
	switch {
	case s.to.last().isCall():
		return r.occupied[to.module().String()]
	case s.isWhole():
		return r.occupied[wholeResource(to)]
	}
	return r.occupied[to.String()]
}

// instancesAt returns what the record says of the last hop of an address.
func (r *Record) instancesAt(a address) (Instances, bool) {
	if a.last().isCall() {
		if m := r.Modules[a.block()]; m != nil {
			return m.Instances, true
		}
	} else if m := r.Modules[a.module().block()]; m != nil {
		in, declared := m.Resources[a.last().name]
		return in, declared
	}
	return Instances{}, false
}

// implyMoves gives the key [0] to a block that gains count, and takes it from one that
// loses count. OpenTofu does that for a resource, and for a call whose module has
// resources of its own. Nigari adds the calls of wrappers and bases, which are layers.
func (r *replay) implyMoves(o *object, layers bool) {
	for i, h := range slices.Backward(o.at) {
		in, declared := r.after.record.instancesAt(o.at[:i+1])
		key, _ := in.onlyKey()
		if !declared || in.By == byForEach || h.key == key || h.key != "" && h.key != "[0]" {
			continue
		}
		block := o.at[:i+1].block()
		followed := i >= len(o.at)-2 || r.before.Modules[block] != nil && len(r.before.Modules[block].Resources) > 0
		if s := r.after.sites[block]; layers {
			followed = s != nil && (s.call.Inherits != nil || len(s.Calls) > 0)
		}
		if followed && !slices.ContainsFunc(r.statements, func(s *statement) bool { return s.mentions(o.at[:i+1]) }) {
			o.at = slices.Clone(o.at)
			o.at[i] = hop{name: h.name, key: key, several: h.several, always: h.isAlways()}
		}
	}
}

// adopt moves an object from a wrapper's place into the one base that declares it.
func (r *replay) adopt(o *object) bool {
	var path []string
	for _, h := range o.at.module() {
		path = append(path, strings.TrimPrefix(h.name, "module."))
	}
	relocate := func(home []moves.Hop) address {
		var to address
		own := o.at
		for _, h := range home {
			if h.Into == nil {
				to, own = append(to, own[0]), own[1:]
			} else {
				to = append(to, hop{name: "module." + h.Name, key: map[bool]string{true: "[0]"}[h.Into.Counted]})
			}
		}
		return append(to, own...)
	}
	homes := moves.Homes(home{r.after.top, o.at.last().name}, path, func(home []moves.Hop) bool {
		return len(r.statements) > 0 && r.isNamed(relocate(home))
	})
	homes = moves.WithoutStopovers(homes, func(first, second []moves.Hop) bool {
		return slices.ContainsFunc(r.withCarried, func(s *statement) bool {
			return s.to != nil && s.startsWith(relocate(first), s.from) && s.move(relocate(first)).String() == relocate(second).String()
		})
	})
	if len(homes) != 1 || !moves.Adopts(homes[0]) || r.occupied[relocate(homes[0]).String()] {
		return false
	}
	o.at = relocate(homes[0])
	return true
}

func (r *replay) isNamed(a address) bool {
	return slices.ContainsFunc(r.withCarried, func(s *statement) bool { return s.startsWith(a, s.from) })
}

// home is a [moves.Site].
type home struct {
	at       *site
	resource string
}

func (h home) Child(call string) moves.Site {
	if child := h.at.children[call]; child != nil {
		return home{child, h.resource}
	}
	return nil
}

func (h home) Calls() []*inherit.Call { return h.at.Calls }
func (h home) Declares() bool         { return h.at.hasResource(h.resource) }

// fit returns why the new configuration has no place for an object, or nil. Of several causes it gives the surest.
func (r *replay) fit(o *object) *loss {
	var found *loss
	for i, h := range o.at {
		in, declared := r.after.record.instancesAt(o.at[:i+1])
		switch {
		case !declared:
			return &loss{cause: blockGone, hop: i}
		case found != nil && found.cause == otherKind:
		case !in.takes(h.key):
			found = &loss{cause: otherKind, hop: i}
		case found == nil:
			if keys, lost := lostKeys(h, in, o.byDefault); lost || r.callers.mayLose(h, in) {
				found = &loss{fewerKeys, i, keys}
			}
		}
	}
	return found
}

// lostKeys reports whether a block may lack an instance that a hop stands for. It returns the keys that are sure to go.
func lostKeys(h hop, now Instances, byDefault bool) ([]string, bool) {
	had := []string{h.key}
	if h.origin != nil {
		had = h.among(h.origin.keys())
	}
	if now.keys() != nil && (byDefault || now.isConstant()) {
		if had = slices.DeleteFunc(had, func(key string) bool { return slices.Contains(now.keys(), key) }); len(had) > 0 {
			return had, true
		}
	}
	switch {
	case now.isConstant() && !h.isOther():
		return nil, !slices.Contains(now.keys(), h.key)
	case h.origin == nil || h.origin.By != now.By || h.origin.Constant && now.Constant:
		return nil, false
	}
	return nil, h.origin.Fingerprint != now.Fingerprint || now.Constant
}

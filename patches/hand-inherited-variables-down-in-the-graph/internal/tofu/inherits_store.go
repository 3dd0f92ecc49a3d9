// SPDX-License-Identifier: MPL-2.0

package tofu

import (
	"sync"

	"nigari/configs/inherit"
	"nigari/configs/steps"

	"github.com/zclconf/go-cty/cty"

	"github.com/opentofu/opentofu/internal/addrs"
)

// chainInput is an input on its way down one chain of wrapper instances.
type chainInput struct {
	steps.Input
	start *chainStart
}

// chainStart is what all inputs that stem from one outermost variable share.
type chainStart struct {
	addr     addrs.AbsInputVariableInstance
	reported sync.Map // of reportKey

	// name is what the caller sets the variable as or, unless isSet, would set it as. It is "" outside a chain.
	name  string
	isSet bool

	// variable is the one that the caller sets. It is nil outside a chain.
	variable *inherit.Variable
}

// chainValue is what a walk knows of one instance of a variable in a chain.
type chainValue struct {
	given chainInput // from its caller

	// These two are set once an inherited variable is worked out.
	effective cty.Value
	handed    chainInput
}

// chainValues is the part of the walkStore that holds each chainValue.
type chainValues struct {
	mu     sync.RWMutex
	values map[chainKey]chainValue
}

type chainKey struct {
	module, name string
}

func chainsOf(evalCtx EvalContext) *chainValues {
	return slotOf[chainValues](storeOf(evalCtx))
}

func (c *chainValues) set(addr addrs.AbsInputVariableInstance, value chainValue) {
	key := chainKey{addr.Module.String(), addr.Variable.Name}
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.values == nil {
		c.values = map[chainKey]chainValue{}
	}
	c.values[key] = value
}

// get returns what is known of a variable. If one of its nodes has not run, that node's input is unknown.
func (c *chainValues) get(addr addrs.AbsInputVariableInstance) chainValue {
	var value chainValue
	if c != nil {
		key := chainKey{addr.Module.String(), addr.Variable.Name}
		c.mu.RLock()
		value = c.values[key]
		c.mu.RUnlock()
	}
	if value.given.start == nil {
		value.given = chainInput{steps.Input{Value: cty.DynamicVal}, &chainStart{addr: addr}}
	}
	if value.handed.start == nil {
		value.handed = chainInput{steps.Input{Value: cty.DynamicVal}, value.given.start}
	}
	return value
}

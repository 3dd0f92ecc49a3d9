// SPDX-License-Identifier: MPL-2.0

package states

import (
	"testing"

	"github.com/zclconf/go-cty/cty"

	"github.com/opentofu/opentofu/internal/addrs"
)

func TestAVersionEndsWithEachWriteThatMayChangeTheResource(t *testing.T) {
	module := addrs.RootModuleInstance.Child("m", addrs.IntKey(0))
	one := module.ResourceInstance(addrs.ManagedResourceMode, "t", "one", addrs.IntKey(0))
	other := module.ResourceInstance(addrs.ManagedResourceMode, "t", "other", addrs.NoKey)
	object, provider := &ResourceInstanceObjectSrc{Status: ObjectReady}, addrs.AbsProviderConfig{}
	for name, test := range map[string]struct {
		write func(*SyncState)
		ends  bool
	}{
		"current":   {func(s *SyncState) { s.SetResourceInstanceCurrent(one, nil, provider, nil) }, true},
		"deposed":   {func(s *SyncState) { s.SetResourceInstanceDeposed(one, "00000001", object, provider, nil) }, true},
		"depose":    {func(s *SyncState) { s.DeposeResourceInstanceObject(one) }, true},
		"force key": {func(s *SyncState) { s.DeposeResourceInstanceObjectForceKey(one, "00000001") }, true},
		"forget":    {func(s *SyncState) { s.ForgetResourceInstanceAll(one) }, true},
		"provider":  {func(s *SyncState) { s.SetResourceProvider(one.ContainingResource(), provider) }, true},
		"module":    {func(s *SyncState) { s.RemoveModule(module) }, true},
		"lock":      {func(s *SyncState) { s.Lock().RemoveModule(module); s.Unlock() }, true},
		"other":     {func(s *SyncState) { s.SetResourceInstanceCurrent(other, object, provider, nil) }, false},
		"local":     {func(s *SyncState) { s.SetLocalValue(addrs.LocalValue{Name: "l"}.Absolute(module), cty.True) }, false},
		"read":      {func(s *SyncState) { s.LockToRead(); s.Unlock() }, false},
	} {
		s := NewState().SyncWrapper()
		s.SetResourceInstanceCurrent(one, object, provider, nil)
		before := s.ResourceVersion(one.ContainingResource())
		test.write(s)
		if ended := s.ResourceVersion(one.ContainingResource()) != before; ended != test.ends {
			t.Errorf("%s: ended is %t", name, ended)
		}
	}
}

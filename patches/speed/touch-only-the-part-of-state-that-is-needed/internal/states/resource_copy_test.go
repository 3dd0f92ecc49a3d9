// SPDX-License-Identifier: MPL-2.0

package states

import (
	"testing"

	"github.com/opentofu/opentofu/internal/addrs"
)

func TestDeepCopyOfCopiesOneInstance(t *testing.T) {
	resource := &Resource{Instances: map[addrs.InstanceKey]*ResourceInstance{}}
	for i := range 3 {
		resource.CreateInstance(addrs.IntKey(i)).Current = &ResourceInstanceObjectSrc{AttrsJSON: []byte{byte(i)}}
	}
	copied := resource.DeepCopyOf(addrs.IntKey(1))
	if len(copied.Instances) != 1 || copied.Instance(addrs.IntKey(1)).Current.AttrsJSON[0] != 1 {
		t.Fatalf("got %#v", copied.Instances)
	}
	copied.Instance(addrs.IntKey(1)).Current.AttrsJSON[0] = 9
	if len(resource.Instances) != 3 || resource.Instance(addrs.IntKey(1)).Current.AttrsJSON[0] != 1 {
		t.Error("the original has changed")
	}
}

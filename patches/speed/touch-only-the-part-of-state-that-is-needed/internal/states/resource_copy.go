// SPDX-License-Identifier: MPL-2.0

package states

import "github.com/opentofu/opentofu/internal/addrs"

// DeepCopyOf is DeepCopy, but with one of the resource's instances alone.
func (rs *Resource) DeepCopyOf(key addrs.InstanceKey) *Resource {
	one := *rs
	one.Instances = map[addrs.InstanceKey]*ResourceInstance{key: rs.Instances[key]}
	return one.DeepCopy()
}

// SPDX-License-Identifier: MPL-2.0

package lang

import (
	"maps"
	"reflect"
	"slices"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/opentofu/opentofu/internal/addrs"
	"github.com/opentofu/opentofu/internal/experiments"
)

func TestTableKeyKnowsEveryFieldOfAScope(t *testing.T) {
	inKey := []string{"BaseDir", "PureOnly", "ConsoleMode", "PlanTimestamp", "activeExperiments"}
	harmless := []string{"Data", "ParseRef", "SelfAddr", "SourceAddr", "funcsLock", "funcs", "ProviderFunctions", "TemplateProviders"}
	for field := range reflect.TypeFor[Scope]().Fields() {
		if !slices.Contains(slices.Concat(inKey, harmless), field.Name) {
			t.Errorf("Scope has gained the field %s. If Scope.Functions reads it, add it to tableKey and functionsFor. Then list it here.", field.Name)
		}
	}
}

func TestASharedTableIsTheScopesOwn(t *testing.T) {
	planned := time.Date(2020, 1, 2, 0, 0, 0, 0, time.UTC)
	for _, scope := range []*Scope{
		{}, {PureOnly: true}, {ConsoleMode: true}, {PlanTimestamp: planned}, {PlanTimestamp: planned.Add(time.Hour)},
		(&Scope{}).WithExperiments(experiments.NewSet("matrix_function")),
	} {
		// A table that may gain a provider's function is a copy.
		delete(scope.functionsFor([]*addrs.Reference{{Subject: addrs.ProviderFunction{}}}), "upper")

		own, shared := scope.Functions(), scope.functionsFor(nil)
		if diff := cmp.Diff(slices.Sorted(maps.Keys(own)), slices.Sorted(maps.Keys(shared))); diff != "" {
			t.Fatal(diff)
		}
		if !scope.ConsoleMode {
			want, _ := own["plantimestamp"].Call(nil)
			if got, _ := shared["plantimestamp"].Call(nil); !got.RawEquals(want) {
				t.Errorf("plantimestamp is %#v, want %#v", got, want)
			}
		}
		if now, _ := shared["timestamp"].Call(nil); now.IsKnown() == scope.PureOnly {
			t.Errorf("with PureOnly %t, timestamp is %#v", scope.PureOnly, now)
		}
	}
}

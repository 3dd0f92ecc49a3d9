package lang

import (
	"testing"

	"github.com/zclconf/go-cty/cty"
)

func callMatrix(dimensions cty.Value) (cty.Value, error) {
	return Matrix(func(v cty.Value) bool { return v.HasMarkDeep(secret) }).Call([]cty.Value{dimensions})
}

func TestMatrix(t *testing.T) {
	for given, want := range map[string]string{
		`{b = [1, 2], a = ["x"]}`:             `{"a=x,b=1" = {a = "x", b = 1}, "a=x,b=2" = {a = "x", b = 2}}`,
		`{a = ["y", "x", "y"]}`:               `{"a=x" = {a = "x"}, "a=y" = {a = "y"}}`,
		`{a = toset([true]), b = [1.5]}`:      `{"a=true,b=1.5" = {a = true, b = 1.5}}`,
		`{a = {k = {id = 1}, n = null}}`:      `{"a=k" = {a = {id = 1}}, "a=n" = {a = null}}`,
		`{a = {k = string, s = secret("s")}}`: `{"a=k" = {a = string}, "a=s" = {a = secret("s")}}`,
		`{a = ["x,y=z"]}`:                     `{"a=x,y=z" = {a = "x,y=z"}}`,
		`{a = [], b = [1]}`:                   `{}`,
		`{a = {}, b = dynamic}`:               `{}`,
		`dynamic`:                             `dynamic`,
		`map`:                                 `dynamic`,
		`{a = list}`:                          `dynamic`,
		`{a = dynamic}`:                       `dynamic`,
		`{a = ["x", string]}`:                 `dynamic`,
		`{a = toset(["x", string])}`:          `dynamic`,
		`secret(dynamic)`:                     `secret(dynamic)`,
		`{a = [secret(string)]}`:              `secret(dynamic)`,
		`secret({a = [1]})`:                   `secret({"a=1" = {a = 1}})`,
		`{a = secret({k = 1})}`:               `secret({"a=k" = {a = 1}})`,
		`{a = [secret("x")]}`:                 `secret({"a=x" = {a = secret("x")}})`,
		`{a = secret([])}`:                    `secret({})`,
	} {
		if got, err := callMatrix(value(t, given)); err != nil || !got.RawEquals(value(t, want)) {
			t.Errorf("%s: got %#v, %v", given, got, err)
		}
	}
}

func TestMatrixErrors(t *testing.T) {
	for given, want := range map[string]string{
		`null`:            `argument must not be null`,
		`[]`:              `must be a map or object of named dimensions, such as { zone = ["a", "b"] }, and not a tuple`,
		`{}`:              `there is no dimension; give at least one, such as { zone = ["a", "b"] }`,
		`{a = null}`:      `dimension "a" is null; for no combinations, use an empty list`,
		`{a = string}`:    `dimension "a" is a string, not a list, set or map; for one value, put it in brackets`,
		`{a = [], b = 1}`: `dimension "b" is a number, not a list, set or map; for one value, put it in brackets`,
		`{a = [null]}`:    `dimension "a" has a null element, which gives no key; remove it, for example with compact()`,
		`{a = [object]}`:  `dimension "a" has an element of type object, which gives no key; use a map, such as { for item in list : item.name => item }`,
		`{a = [1, "1"]}`:  `dimension "a" has a number and a string that give one key, "1"; make all its elements one type`,
		`secret({a = 1})`: `dimension number 1 is a number, not a list, set or map; for one value, put it in brackets`,
		`{a = ["x", "x,b=y"], b = ["z", "y,b=z"]}`:         `two different combinations have one key, "a=x,b=y,b=z", because of a comma in a label of dimension "a" and dimension "b"; use a map with plain keys there`,
		`{a = ["x", "x,b=y"], b = secret(["z", "y,b=z"])}`: `two different combinations have one key, because of a comma in a label of dimension "a" and dimension "b"; use a map with plain keys there`,
	} {
		if _, err := callMatrix(value(t, given)); err == nil || err.Error() != want {
			t.Errorf("%s:\n got %v\nwant %s", given, err, want)
		}
	}

	numbers := make([]cty.Value, 1001)
	for i := range numbers {
		numbers[i] = cty.NumberIntVal(int64(i))
	}
	_, err := callMatrix(cty.ObjectVal(map[string]cty.Value{"a": cty.ListVal(numbers), "b": cty.ListVal(numbers[1:])}))
	if want := `the dimensions give more than the limit of 1,000,000 combinations (dimension "a" has 1001, dimension "b" has 1000); make one smaller`; err == nil || err.Error() != want {
		t.Errorf("got %v", err)
	}
}

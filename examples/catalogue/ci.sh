#!/bin/sh
# ./ci.sh TAG      checks the catalogue, and compares it with the release TAG. Run this in CI.
# ./ci.sh -write   generates the READMEs and the twins. Run this before you commit.
#
# FAIL_ON says which changes stop a release. For a major release, set it to destroy,weaken.
set -eu
: "${1:?Give the tag of the last release, or -write.}"
cd "$(dirname "$0")"
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

# readme MODULE prints the module's README: its own text down to the marker, and then its interface.
readme() {
  tofu -chdir="$1" get >/dev/null
  sed '/^<!-- The rest is generated/q' "$1/README.md"
  echo
  tofu -chdir="$1" interface -markdown -no-origins -sections=variables,outputs
}

if [ "$1" = -write ]; then
  for module in modules/*; do
    echo "== $module"
    readme "$module" >"$scratch/README.md"
    cp "$scratch/README.md" "$module/README.md"
  done
  tofu -chdir=modules expand -beside -recursive # last, since a copy of a module holds its README
  exit
fi

echo "== Layout"
tofu fmt -check -diff -recursive modules

echo "== Changes since $1"
git archive --output="$scratch/last.tar" "$1"
mkdir "$scratch/last"
tar -x -f "$scratch/last.tar" -C "$scratch/last"
tofu -chdir=modules interface -recursive -diff="$scratch/last/modules" -fail-on="${FAIL_ON:-destroy,weaken,breaking}"

for module in modules/*; do
  echo "== $module"
  readme "$module" >"$scratch/README.md"
  if ! diff -u "$module/README.md" "$scratch/README.md"; then
    echo "$module/README.md is out of date. Run ./ci.sh -write."
    exit 1
  fi
  tofu -chdir="$module" init -backend=false >/dev/null
  tofu -chdir="$module" test
  if [ -d "$module/nigari-tests" ]; then
    tofu -chdir="$module" test -test-directory=nigari-tests
  fi
done

echo "== Twins"
tofu -chdir=modules expand -beside -recursive -check
echo "The catalogue is ready to release."

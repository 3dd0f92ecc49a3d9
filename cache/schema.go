package cache

import (
	"errors"
	"io/fs"
	"log"
	"os"
	"reflect"
	"regexp"
	"slices"

	"nigari/cache/internal/codec"
)

// LoadSchema returns the schema that SaveSchema kept for a package with this checksum,
// under the same name, and in the same environment. Its equal parts are shared, so it must not be changed.
func LoadSchema[Schema any](p *Package, name string) (schema Schema, found bool) {
	var unshared int64
	data, err := p.store.read(p.schemaEntry(name, reflect.TypeFor[Schema]()))
	if err == nil {
		schema, unshared, err = codec.Decode[Schema](data)
	}
	switch {
	case err == nil:
		log.Printf("[INFO] provider cache: remembered the schema of %s", p.dir)
		keepBallast(p.Checksum, unshared)
	case !errors.Is(err, fs.ErrNotExist):
		log.Printf("[WARN] provider cache: cannot read the schema of %s: %s", p.dir, err)
	}
	return schema, err == nil
}

// SaveSchema keeps the schema that the package's program has just given.
// The name must tell apart the programs in a package, and the versions of the caller.
func SaveSchema[Schema any](p *Package, name string, schema Schema) {
	data, err := codec.Encode(schema)
	if err == nil {
		err = p.checkUnchanged() // Otherwise another program may have given it.
	}
	if err == nil {
		err = p.store.write(p.schemaEntry(name, reflect.TypeFor[Schema]()), data)
	}
	if err != nil {
		log.Printf("[WARN] provider cache: cannot keep the schema of %s: %s", p.dir, err)
	}
}

// bystanders are the environment variables that change from one command to the next, and
// that are meant for the shell, for OpenTofu or for a log.
var bystanders = regexp.MustCompile(`^(_|PWD|OLDPWD|SHLVL|TF_LOG\w*|TF_CLI_ARGS\w*|TOFU_CPU_PROFILE)=`)

// schemaEntry has the environment in its key, because a schema can depend on it. The plugin
// SDK reports a required argument as optional if the variable that gives its default is set,
// and some providers have variables that switch to the schema of their next major version.
func (p *Package) schemaEntry(name string, schema reflect.Type) string {
	environment := slices.DeleteFunc(os.Environ(), bystanders.MatchString)
	slices.Sort(environment)
	return entryName(schemaEntry, append([]string{p.Checksum, name, codec.Layout(schema)}, environment...)...)
}

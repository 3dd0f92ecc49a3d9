package e2e

import (
	"archive/zip"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"

	"github.com/rogpeppe/go-internal/testscript"
)

// registry DIR serves DIR/NAME/VERSION on loopback as the module
// registry.test/acme/NAME/any, and points the CLI configuration at it.
func registry(ts *testscript.TestScript, args []string) {
	dir := ts.MkAbs(args[0])
	mux := http.NewServeMux()
	handle := func(pattern string, serve func(http.ResponseWriter, *http.Request) error) {
		mux.HandleFunc(pattern, func(w http.ResponseWriter, r *http.Request) {
			if err := serve(w, r); err != nil {
				http.Error(w, err.Error(), http.StatusNotFound)
			}
		})
	}
	handle("/acme/{name}/any/versions", func(w http.ResponseWriter, r *http.Request) error {
		entries, err := os.ReadDir(filepath.Join(dir, r.PathValue("name")))
		if err != nil {
			return err
		}
		var versions []map[string]string
		for _, entry := range entries {
			versions = append(versions, map[string]string{"version": entry.Name()})
		}
		return json.NewEncoder(w).Encode(map[string][]map[string][]map[string]string{"modules": {{"versions": versions}}})
	})
	handle("/acme/{name}/any/{version}/download", func(w http.ResponseWriter, _ *http.Request) error {
		return json.NewEncoder(w).Encode(map[string]string{"location": "./module.zip"})
	})
	handle("/acme/{name}/any/{version}/module.zip", func(w http.ResponseWriter, r *http.Request) error {
		archive := zip.NewWriter(w)
		return errors.Join(archive.AddFS(os.DirFS(filepath.Join(dir, r.PathValue("name"), r.PathValue("version")))), archive.Close())
	})
	server := httptest.NewServer(mux)
	ts.Defer(server.Close)

	config := ts.MkAbs("registry.tfrc")
	ts.Check(os.WriteFile(config, fmt.Appendf(nil, "host \"registry.test\" {\n  services = { \"modules.v1\" = %q }\n}\n", server.URL+"/"), 0o644))
	ts.Setenv("TF_CLI_CONFIG_FILE", config)
}

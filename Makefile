# One set of Go flags for every target, so that they share the build cache.
export CGO_ENABLED := 0
export GOFLAGS += -trimpath -buildvcs=false

.PHONY: build stock apply export discard demo test test-upstream lint

build stock apply export discard test-upstream lint:
	@go run ./scripts $@

demo: build
	@go run ./scripts demo

test: build stock
	go test -count=1 ./...
	@go run ./scripts test-patches

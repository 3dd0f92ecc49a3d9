# One set of Go flags for every target, so that they share the build cache.
export CGO_ENABLED := 0
export GOFLAGS += -trimpath -buildvcs=false

.PHONY: build stock apply export discard demo bench test test-upstream lint

build stock apply export discard test-upstream lint:
	@go run ./scripts $@

demo: build
	@go run ./scripts demo

bench: build stock
	@go run ./scripts/bench $(BENCH_FLAGS)

test: build stock
	go test -count=1 ./...
	@go run ./scripts test-patches

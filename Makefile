# One set of Go flags for every target, so that they share the build cache.
export CGO_ENABLED := 0
export GOFLAGS += -trimpath -buildvcs=false

SCRIPTED := build stock adversary install dist apply export discard upgrade footprint standalone test-race test-upstream lint

.PHONY: $(SCRIPTED) demo bench test

$(SCRIPTED):
	@go run ./scripts $@

demo: build
	@go run ./scripts demo

bench: build stock
	@go run ./scripts/bench $(BENCH_FLAGS)

test: build stock adversary
	go test -count=1 -timeout=40m ./...
	go test -C e2e/drivers -count=1 ./...
	@go run ./scripts test-patches

# `make test` needs only Go. .ci/run installs what the other targets need.

.DEFAULT_GOAL := test
.PHONY: test test-long examples platforms generate generate-go generate-all generate-check race proof purego lint cross bench bench-test companions soak soak-short api-check api-record install-check fuzz

GOLANGCI_LINT := bin/golangci-lint-v2.15.0
FUZZ_TIME ?= 30s
RUNS ?= 3
# The packages whose tests also run on Ark; see test/either.
ON_ARK := ./systems ./treetest ./test/faults ./test/proof ./test/soak

# Only the adapter differs on Ark, so fewer random games do there.
test:
	go test -short ./...
	go test -short -tags ark $(ON_ARK)

# The same with all seeds and sizes, and the tests that run the go command.
test-long:
	go test ./...

# The packages for Ark, from those for arche, and the aliases in test/either.
generate:
	go run ./ark/internal/twin

# Those, and each module's thicket_gen.go and .btb files. What the command itself links comes first.
generate-go: generate
	go generate -run bootstrap ./...
	set -e; for module in $$(git ls-files '*go.mod' | grep -v testdata); do \
		(cd $$(dirname $$module) && go generate -skip bootstrap ./...); \
	done

# Every generated file, with the workbench's page.
generate-all: generate-go web

# web-check does the same for the page.
generate-check:
	scripts/generate-check.sh

race:
	go test -race -short ./...
	go test -race -short -tags ark $(ON_ARK)

# The random games and a small soak under checkptr, and hundreds of random trees compiled to Go.
proof: export GOFLAGS += -gcflags=all=-d=checkptr
proof:
	go run ./test/soak -agents 6000 -frames 3000
	go run -tags ark ./test/soak -agents 6000 -frames 3000 -workers 2
	go test ./test/proof -troupes 32
	go test -tags ark ./test/proof -troupes 8 -first-troupe 32

# The engine without its assembly.
purego:
	go test -tags purego -short ./internal/runtime/vm/... ./test/proof/... ./internal/script/... ./ecs/... ./systems/...

bin/golangci-lint-%:
	GOBIN=$(CURDIR)/bin go install github.com/golangci/golangci-lint/v2/cmd/golangci-lint@$*
	mv bin/golangci-lint $@

lint: $(GOLANGCI_LINT)
	go vet ./...
	$(GOLANGCI_LINT) run --allow-serial-runners ./...
	go vet -tags ark $(ON_ARK) ./test/either/...
	$(GOLANGCI_LINT) run --allow-serial-runners --build-tags ark $(ON_ARK) ./test/either/...
	cd cmd/bench && go vet ./... && ../../$(GOLANGCI_LINT) run --allow-serial-runners ./...
	cd test/companions && go vet ./... && ../../$(GOLANGCI_LINT) run --allow-serial-runners ./...

cross:
	GOOS=linux GOARCH=arm64 go build ./...
	GOOS=windows GOARCH=amd64 go build ./...
	GOOS=js GOARCH=wasm go build ./...

# For one run only: make bench RUNS=1
bench:
	cd cmd/bench && go run . -runs $(RUNS)

# The peers must compute the same checksums as Thicket.
bench-test:
	cd cmd/bench && go test ./...

# Thicket beside the ECSs' scheduler and serializers, in a module of its own.
companions:
	cd test/companions && go test ./...

# The examples that are modules of their own. generate-check covers their generated files.
examples: $(GOLANGCI_LINT)
	@set -e; for module in $(dir $(wildcard examples/*/go.mod)); do \
		echo "$$module"; \
		(cd $$module; go vet ./...; $(CURDIR)/$(GOLANGCI_LINT) run --allow-serial-runners ./...; go test ./...); \
	done
	cd examples/stealth && export GOOS=js GOARCH=wasm && \
		go build -o /dev/null . && go vet . && $(CURDIR)/$(GOLANGCI_LINT) run --allow-serial-runners .

# The same bits on amd64, 386, arm64 and wasm, and the runtime on 32 bits. It needs qemu-aarch64 and node.
platforms:
	go run ./test/platforms
	GOARCH=386 go test -short ./internal/runtime/... ./internal/adapter/... ./ecs ./systems

soak:
	go run ./test/soak
	go run -tags ark ./test/soak

soak-short:
	go run ./test/soak -frames 4000
	go run -tags ark ./test/soak -frames 4000

api-check:
	go run ./test/release

# At a release: make api-record FILE=api/v3.txt
api-record:
	go run ./test/release -record $(FILE)

install-check:
	scripts/install-check.sh

# Each fuzz target in turn.
# Shrinking each new input for the default minute would leave no time to fuzz.
fuzz:
	@set -e; for package in $$(go list ./...); do \
		for target in $$(go test -list '^Fuzz' $$package | grep '^Fuzz'); do \
			echo "$$package $$target"; \
			go test -run '^$$' -fuzz "^$$target\$$" -fuzztime $(FUZZ_TIME) -fuzzminimizetime 10x $$package; \
		done; \
	done

include workbench/web.mk

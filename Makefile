# make run    open the window or, with no display, serve; ARGS="--data DIR" adds flags
# make test   the Go tests, on SQLite and on PostgreSQL, and the browser and window tests
# make test-slow  the fault runs that wait out real timeouts or move much data, on Linux
# make lint   golangci-lint, Biome and tsc
# make cross  check that the builds for Windows, macOS and no cgo compile
# make generate  write the reference pages and other files that derive from the Go source
# make bench  measure it, alone or beside other relays: see docs/performance.md
# make install, make package: see build/package.mk
# Each installs what it needs first: see build/setup.sh.

SYSTEM := $(shell go env GOOS)
EXE    := $(shell go env GOEXE)

# Expanded late, because set-up may install the compiler. With one, signatures
# are checked by libsecp256k1, which is several times faster.
TAGS = $(if $(filter 1,$(shell go env CGO_ENABLED)),libsecp256k1)
DESKTOP_TAGS = $(TAGS) desktop production webkit2_41

ifeq ($(SYSTEM),linux)
HAS_DISPLAY := $(DISPLAY)$(WAYLAND_DISPLAY)
else
HAS_DISPLAY := $(if $(SSH_CONNECTION),,yes)
endif
ifeq ($(SYSTEM),darwin)
export CGO_LDFLAGS += -framework UniformTypeIdentifiers
endif

.PHONY: run desktop headless frontend downloads test test-setup test-go test-postgres test-browser test-window test-slow generate lint cross bench clean
.NOTPARALLEL:

ifneq ($(HAS_DISPLAY),)
run: desktop
	bin/skep$(EXE) $(ARGS)
else
run: headless
	bin/skep$(EXE) serve --console $(ARGS)
endif

# Both builds are bin/skep; the desktop one adds the window.
desktop: frontend
	@sh build/setup.sh desktop
	go build -tags "$(DESKTOP_TAGS)" -o bin/skep$(EXE) .

headless: frontend
	go build -tags "$(TAGS)" -o bin/skep$(EXE) .

frontend: frontend/node_modules/.package-lock.json
	cd frontend && npm run build

frontend/node_modules/.package-lock.json: frontend/package-lock.json
	cd frontend && npm ci --no-audit --no-fund

# What make test and make lint would otherwise fetch as they go.
downloads: test-setup frontend/node_modules/.package-lock.json
	go mod download
	sh build/recent-git.sh
	sh build/seaweedfs.sh
	sh build/golangci-lint.sh version

test: test-go test-postgres test-browser test-window

test-setup:
	@sh build/setup.sh desktop test

# The race detector watches everything but SQLite's and secp256k1's inner loops, which it
# would slow tenfold. It must watch SQLite's driver, whose copies of generic code such as
# sync.Map's the linker may pick for the whole program. make lint runs vet.
RACE = -race -vet=off -gcflags='modernc.org/...=-race=false -d=checkptr=0' -gcflags='modernc.org/sqlite=-d=checkptr=0' \
	-gcflags='github.com/decred/...=-race=false'
# Otherwise every test program idles for a second before it exits.
test-go: export GORACE = atexit_sleep_ms=0
# Tests spend part of their time waiting for servers, so two packages run for each processor.
TESTS_AT_ONCE = $(shell expr 2 \* $$(getconf _NPROCESSORS_ONLN || nproc))
GO_TEST = git=$$(sh build/recent-git.sh) && weed=$$(sh build/seaweedfs.sh) && SKEP_TEST_GIT="$$git" SKEP_TEST_WEED="$$weed" go test -p $(TESTS_AT_ONCE)

test-go: test-setup frontend
	go build -tags "$(TAGS)" -o bin/test/skep$(EXE) .
	export SKEP_BIN="$(CURDIR)/bin/test/skep$(EXE)" && $(GO_TEST) $(RACE) ./...
	go test $(RACE) -tags testauth -run XPubkey ./relay/base/auth
	go test -vet=off -tags "$(TAGS)" ./relay/protocol

# The wire tests again, on PostgreSQL: those of the packages that between them reach every
# store or, with WIRE=./relay/..., all of them. The race detector has seen this code on
# SQLite, and on PostgreSQL in the tests of storage/postgres and relay/service/replica.
WIRE = ./relay ./relay/core/query ./relay/service/hosting \
	$(addprefix ./relay/feature/,channel invite media member message moderation reminder ticket workflow)

test-postgres: test-setup frontend
	export SKEP_TEST_ENGINE=postgres && $(GO_TEST) -vet=off -tags "$(TAGS)" $(WIRE)

test-browser: test-setup desktop
	cd frontend && SKEP_BIN="$(CURDIR)/bin/skep$(EXE)" npm test

test-window: test-setup desktop
	SKEP_DESKTOP_BIN="$(CURDIR)/bin/skep$(EXE)" go test -vet=off -count=1 -tags "$(TAGS) window" ./app/desktop

# Most of these wait and do nothing, so many run at once.
test-slow: headless
	SKEP_TEST_SLOW=1 SKEP_BIN="$(CURDIR)/bin/skep$(EXE)" go test -vet=off -tags "$(TAGS)" -v -parallel 8 -timeout 60m ./build/faults

generate:
	go run -tags "$(TAGS)" ./build/generate

lint: frontend/node_modules/.package-lock.json
	@sh build/setup.sh desktop
	sh build/golangci-lint.sh run --build-tags "$(TAGS)" ./...
	sh build/golangci-lint.sh run --build-tags "$(DESKTOP_TAGS) window testauth" ./app/desktop ./relay/base/auth ./relay/transport/httpapi
	cd frontend && npm run lint && npm run typecheck

# These are linked but never run, so they go unoptimised, which halves the work.
CROSS = CGO_ENABLED=0 GOGC=400 go build -gcflags='all=-N -l -dwarf=false -c=1'

cross:
	$(CROSS) -ldflags "-s -w" -o bin/cross/skep .
	GOOS=darwin GOARCH=arm64 $(CROSS) -ldflags "-s -w" -o bin/cross/skep-darwin .
	GOOS=windows GOARCH=amd64 $(CROSS) -ldflags "-s -w -H windowsgui" -tags desktop,production -o bin/cross/skep.exe .

bench: headless
	go run -tags "$(TAGS)" ./build/bench -skep bin/skep$(EXE) $(ARGS)

clean:
	rm -rf bin dist build/bin frontend/node_modules

include build/package.mk

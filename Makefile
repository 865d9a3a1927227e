# make run    open the window or, with no display, serve; ARGS="--data DIR" adds flags
# make test   the Go tests, on SQLite and on PostgreSQL, and the browser and window tests
# make test-slow  the fault runs that wait out real timeouts or move much data, on Linux
# make test-systems  the builds for Windows and arm64, under Wine and QEMU
# make lint   golangci-lint, Biome and tsc
# make cross  check the types of the builds for Windows, macOS and no cgo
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

.PHONY: run desktop headless frontend downloads s3-server lint cross bench clean generate
.PHONY: test test-setup test-program test-go test-postgres test-browser test-reach test-window test-slow test-systems

# apt installs for one caller at a time. Only make test, once it has set up, runs targets together.
ifeq ($(MAKELEVEL),0)
.NOTPARALLEL:
endif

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

frontend: frontend/dist/console/index.html frontend/dist/chat/index.html

FRONTEND_SOURCE = $(wildcard $(addprefix frontend/,vite.config.ts src/* src/*/* src/*/*/* src/*/*/*/*))

frontend/dist/%/index.html: frontend/node_modules/.package-lock.json $(FRONTEND_SOURCE)
	cd frontend && npm run build:$*

frontend/node_modules/.package-lock.json: frontend/package-lock.json
	cd frontend && npm ci --prefer-offline --no-audit --no-fund

# What the tests would otherwise fetch as they go.
downloads: test-setup frontend/node_modules/.package-lock.json
	sh build/recent-git.sh
	sh build/browser.sh

s3-server:
	sh build/s3-server.sh

# Compilers and linters are quicker when they collect garbage less often.
test test-program s3-server lint cross: export GOGC ?= 300

# Each suite spends part of its time waiting, so two run at once.
test: downloads s3-server test-program
	$(MAKE) --no-print-directory -j 2 -o test-setup -o frontend -o test-program \
		test-browser test-go test-window test-reach test-postgres

test-setup:
	@sh build/setup.sh desktop test

# What the fault runs and the browser tests run. It starts sooner than the desktop build.
TEST_PROGRAM = $(CURDIR)/bin/test/skep$(EXE)

test-program: test-setup frontend
	go build -tags "$(TAGS)" -ldflags=-w -o "$(TEST_PROGRAM)" .

# The race detector watches everything but the inner loops of SQLite and of cryptography, which it
# would slow tenfold. It must watch SQLite's driver, whose copies of generic code such as
# sync.Map's the linker may pick for the whole program. make lint runs vet.
RACE = -race -vet=off -gcflags=all=-dwarf=false \
	-gcflags='modernc.org/...=-dwarf=false -race=false -d=checkptr=0' \
	-gcflags='modernc.org/sqlite=-dwarf=false -d=checkptr=0' \
	-gcflags='github.com/decred/...=-dwarf=false -race=false' \
	-gcflags='golang.org/x/crypto/...=-dwarf=false -race=false'
# Otherwise every test program idles for a second before it exits.
test-go: export GORACE = atexit_sleep_ms=0
# Tests spend part of their time waiting for servers, so two packages run for each processor.
TESTS_AT_ONCE = $(shell expr 2 \* $$(getconf _NPROCESSORS_ONLN || nproc))
GO_TEST = git=$$(sh build/recent-git.sh) && s3=$$(sh build/s3-server.sh) && \
	SKEP_TEST_GIT="$$git" SKEP_TEST_S3="$$s3" go test -p $(TESTS_AT_ONCE) -timeout 30m
# Tailscale and certmagic are too large to compile a second time. test-reach tests what links them.
REACH = . ./app/reach $(addprefix ./app/reach/,acme domain netwatch tailscale)
# The race detector would only slow these: they test the built program, or code that starts no goroutine.
UNRACED = ./app/cli ./build/... ./relay/protocol ./relay/base/slacktext ./relay/feature/media/inspect \
	$(addprefix ./relay/feature/workflow/,condition definition payload schedule template)
RACED = $$(go list ./... | grep -vxF "$$(go list $(REACH) $(UNRACED))")

test-go: test-program
	export SKEP_BIN="$(TEST_PROGRAM)" && $(GO_TEST) $(RACE) $(RACED)
	export SKEP_BIN="$(TEST_PROGRAM)" && $(GO_TEST) -vet=off -tags "$(TAGS)" $(UNRACED)
	go test $(RACE) -tags testauth -run XPubkey ./relay/base/auth

# The wire tests again, on PostgreSQL: those of the packages that between them reach every
# store or, with WIRE=./relay/..., all of them. The race detector has seen this code on
# SQLite, and on PostgreSQL in the tests of storage/postgres and relay/service/replica.
WIRE = ./relay ./relay/core/query ./relay/service/hosting ./app/data/slack \
	$(addprefix ./relay/feature/,channel invite media member message moderation reminder workflow)

test-postgres: test-setup frontend
	export SKEP_TEST_ENGINE=postgres RAPID_CHECKS=30 && $(GO_TEST) -vet=off -tags "$(TAGS)" $(WIRE)

test-browser: test-program
	@sh build/browser.sh
	cd frontend && SKEP_BIN="$(TEST_PROGRAM)" npm test

# Tailscale and ACME, against servers of the tests' own. A browser is one of the guests.
test-reach: test-setup frontend
	@sh build/browser.sh
	SKEP_TEST_BROWSER=1 go test -vet=off -tags "$(TAGS)" -parallel 8 ./app/reach

test-window: test-setup desktop
	SKEP_DESKTOP_BIN="$(CURDIR)/bin/skep$(EXE)" go test -vet=off -count=1 -tags "$(TAGS) window" ./app/desktop

# Most of these wait and do nothing, so many run at once.
test-slow: headless
	SKEP_TEST_SLOW=1 SKEP_BIN="$(CURDIR)/bin/skep$(EXE)" go test -vet=off -tags "$(TAGS)" -v -parallel 8 -timeout 60m ./build/faults

test-systems: frontend
	@sh build/setup.sh emulators
	sh build/compile.sh windows amd64 bin/test/windows/skep.exe "$(LINK)"
	sh build/emulate.sh wine bin/test/windows/skep.exe
	sh build/compile.sh linux arm64 bin/test/arm64/skep "$(LINK)"
	sh build/emulate.sh qemu bin/test/arm64/skep

generate:
	go run -tags "$(TAGS)" ./build/generate

lint: frontend/node_modules/.package-lock.json
	@sh build/setup.sh desktop
	sh build/golangci-lint.sh run --build-tags "$(TAGS)" ./...
	sh build/golangci-lint.sh run --build-tags "$(DESKTOP_TAGS) window testauth" ./app/desktop ./relay/base/auth ./relay/transport/httpapi
	cd frontend && npm run lint && npm run typecheck

cross:
	go run ./build/cross

bench: headless
	go run -tags "$(TAGS)" ./build/bench -skep bin/skep$(EXE) $(ARGS)

clean:
	rm -rf bin dist build/bin frontend/node_modules

include build/package.mk

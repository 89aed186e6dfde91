.PHONY: build deb dist test install-go install-test compile test-go test-python lint test-full test-systems test-dist bench eval demo

# Tests start whole desktops, so few packages run at once. Vetting is left to `lint`.
GO_TEST = go test -count=1 -vet=off -p 1
TARGETS = $(foreach system,linux windows darwin,$(system)/amd64 $(system)/arm64)
# The linters take the time that the tests spend waiting for apps, and trade memory for speed.
IN_SPARE_TIME = GOGC=400 GOMEMLIMIT=3GiB nice -n 19
# The race detector doubles the time of a desktop test, so `test` has it only where the goroutines are.
RACED = $(addprefix platform/internal/,x11 vnc atspi hands repaint seat)

export CGO_ENABLED = 0
# Where the system's Go is missing or too old, `install-go` puts one here.
export PATH := $(CURDIR)/.tools/go/bin:$(PATH)

build: install-go
	go build -trimpath -ldflags "-X main.stampedVersion=$$(packaging/version.sh)" -o bin/run-task ./cmd/run-task

deb: install-go
	packaging/dist.sh deb/$$(dpkg --print-architecture)

dist: install-go
	@scripts/install.sh dist
	packaging/dist.sh $(TARGETS) deb/amd64 deb/arm64 wheel

install-go:
	@scripts/install.sh go

test: install-go
	$(MAKE) --no-print-directory -j 2 install-test compile
	$(MAKE) --no-print-directory -j 2 test-go lint test-python

install-test: install-go
	@scripts/install.sh test

compile:
	GOGC=400 go build ./...

# The tests of loop take as long as all the others, so they start first, beside those.
test-go: install-test
	$(GO_TEST) -p 2 -timeout 15m ./loop $$(go list ./... | grep -v $(RACED:%=-e /%))
	CGO_ENABLED=1 GORACE=atexit_sleep_ms=0 $(GO_TEST) -p 2 -race $(RACED:%=./%/...)

# The tests import the client as pip has installed it. Their binary shares the Go tests' compiled packages, as that of `build` would not.
test-python: install-test
	go build -o .tools/run-task ./cmd/run-task
	.tools/python/bin/pip install -q --no-index --no-build-isolation --force-reinstall ./clients/python
	RUN_TASK_BIN=$(CURDIR)/.tools/run-task .tools/python/bin/python -B -m pytest -q clients/python

lint: install-test
	$(IN_SPARE_TIME) scripts/lint-go.sh
	.tools/python/bin/ruff check --no-cache
	.tools/python/bin/mypy --cache-dir /dev/null --strict --ignore-missing-imports examples/apps bench/opencv.py bench/peers
	.tools/python/bin/mypy --cache-dir /dev/null --strict --python-version 3.10 clients/python/src

# All the tests with the race detector, and those that are long or need a real model or an input method.
test-full: test-systems test-dist
	@scripts/install.sh full
	CGO_ENABLED=1 $(GO_TEST) -race -tags full -timeout 60m $$(go list ./... | grep -v -e /platform -e /conform)
	go test -run '^$$' -fuzz FuzzDecoder -fuzztime 60s -fuzzminimizetime 2s ./platform/internal/vnc/internal/rfb

# Builds for every system, and tests each back end that can run here: X11, VNC, sway, GNOME Shell and Wine.
test-systems: dist
	@scripts/install.sh systems
	CGO_ENABLED=1 $(GO_TEST) -race -tags full -timeout 30m ./platform/... ./internal/conform
	scripts/wine.sh test

# Installs from the archive, the wheel, the .deb and the Go module, and runs a goal with each.
test-dist: dist
	@scripts/install.sh dist-check
	packaging/check.sh

bench: build
	@scripts/install.sh bench
	@scripts/peers.sh
	RUN_TASK=$(CURDIR)/bin/run-task go test -run '^$$' -bench . -benchtime 1x -timeout 60m -p 1 ./bench ./internal/planner/... ./internal/report ./internal/experience

# Asks the configured model. EVAL has flags, such as -run goals/ or -reach; -h lists them.
eval: install-go
	@scripts/install.sh eval
	go run ./bench/eval $(EVAL)

LEFT ?= 128
RIGHT ?= 46

demo: build
	@scripts/install.sh demo
	@scripts/demo.sh bin/run-task '$(LEFT)' '$(RIGHT)'

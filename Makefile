.PHONY: build test test-python lint test-full bench demo

# Tests start whole desktops, so few packages run at once. Compiling first uses every core.
GO_TEST = go test -count=1 -p 1

build:
	CGO_ENABLED=0 go build -trimpath -o bin/run-task ./cmd/run-task

# The race detector doubles the time of a desktop test, so here it covers only the back end, where the goroutines are.
# The tests of loop take as long as all the others, so they start first, beside those.
test: lint test-python
	go build ./...
	$(GO_TEST) -p 2 ./loop $$(go list ./... | grep -v /platform)
	CGO_ENABLED=1 go build -race ./internal/desktest
	CGO_ENABLED=1 $(GO_TEST) -race ./platform/...

# The tests import the client as pip has installed it. Their binary shares the Go tests' compiled packages, as that of `build` would not.
test-python:
	@scripts/install.sh test
	go build -o .tools/run-task ./cmd/run-task
	.tools/python/bin/pip install -q --no-index --no-build-isolation --force-reinstall ./clients/python
	RUN_TASK_BIN=$(CURDIR)/.tools/run-task .tools/python/bin/python -B -m pytest -q clients/python

lint:
	@scripts/install.sh test
	.tools/lint/bin/golangci-lint run
	.tools/python/bin/ruff check --no-cache
	go vet -tags full ./...
	.tools/python/bin/mypy --cache-dir /dev/null --strict --ignore-missing-imports examples/apps bench/opencv.py
	.tools/python/bin/mypy --cache-dir /dev/null --strict --python-version 3.10 clients/python/src

# All the tests with the race detector, and those that are long or need a real model or an input method.
test-full:
	@scripts/install.sh full
	GOOS=windows go build -o /dev/null ./cmd/run-task
	GOOS=darwin go build -o /dev/null ./cmd/run-task
	CGO_ENABLED=1 $(GO_TEST) -race -tags full -timeout 60m ./...
	go test -run '^$$' -fuzz FuzzDecoder -fuzztime 60s -fuzzminimizetime 2s ./platform/vnc/internal/rfb

bench: build
	@scripts/install.sh bench
	RUN_TASK=$(CURDIR)/bin/run-task go test -run '^$$' -bench . -benchtime 1x -timeout 60m -p 1 ./bench ./planner/... ./internal/report ./internal/experience

LEFT ?= 128
RIGHT ?= 46

demo: build
	@scripts/install.sh demo
	@scripts/demo.sh bin/run-task '$(LEFT)' '$(RIGHT)'

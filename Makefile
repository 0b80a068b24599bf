PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
READY := $(VENV)/.ready

.PHONY: demo test docs benchmark

demo: $(READY)
	$(BIN)/flakymine mine data/sample --store build/sample.db
	$(BIN)/flakymine timeline test_io.test_gzip build/sample.db
	$(BIN)/flakymine triage data/sample/ci/red-build.log build/sample.db || test $$? = 1
	$(BIN)/flakymine report build/sample.db --output build/report.html

test: $(READY)-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache
	$(BIN)/pytest -n auto

docs: $(READY)
	$(BIN)/python -m docs.api

# Perceval is GPL, so it gets an environment of its own and is only ever run as a program.
benchmark: $(READY)-dev build/perceval
	$(BIN)/python -m benchmarks --perceval build/perceval/bin/python $(ARGS)

$(BIN)/python:
	$(PYTHON) -m venv $(VENV)

$(READY): pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --editable .
	touch $@

$(READY)-dev: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --editable '.[dev]'
	touch $@ $(READY)

build/perceval:
	$(PYTHON) -m venv $@
	$@/bin/python -m pip install --quiet perceval

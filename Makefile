# Each can be set on the command line, as in: make run GAME=tic-tac-toe
PYTHON ?= python3
VENV ?= .venv
GAME ?= connect-four width=5 height=4 --verify
JOBS ?=
DURATION ?= 60
SEED ?= 0

BIN := $(VENV)/bin
INSTALLED := $(VENV)/.installed
INSTALLED_DEV := $(VENV)/.installed-dev
INSTALL := $(BIN)/python -m pip install --quiet --disable-pip-version-check -c constraints.txt

.PHONY: run test lint wheel bench endings fuzz

run: $(INSTALLED)
	$(BIN)/zermelo solve $(GAME)

test: $(INSTALLED_DEV)
	$(BIN)/python -m pytest -n 2

lint: $(INSTALLED_DEV)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

wheel: $(INSTALLED_DEV)
	$(BIN)/python .ci/check_wheel.py

# One package at a time, so that a peer which will not install costs only its own row.
bench: $(INSTALLED)
	-@for package in $$(cd bench && $(abspath $(BIN))/python -c \
	'import machine; print(*machine.bench_extra())'); do $(INSTALL) $$package; done
	$(BIN)/python bench/run.py $(JOBS)

endings: $(INSTALLED_DEV)
	$(BIN)/python tests/games/endings.py

fuzz: $(INSTALLED)
	$(BIN)/python -m tests.compiler.fuzz $(DURATION) $(SEED)

$(BIN)/pip:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and \
	"zermelo needs Python 3.11 or later. Name one, as in: make run PYTHON=python3.12")'
	$(PYTHON) -m venv $(VENV)

$(INSTALLED): pyproject.toml constraints.txt | $(BIN)/pip
	$(INSTALL) -e .
	@$(BIN)/python -m compileall -q src
	@touch $@

$(INSTALLED_DEV): pyproject.toml constraints.txt | $(BIN)/pip
	$(INSTALL) -e '.[dev]'
	@touch $@ $(INSTALLED)

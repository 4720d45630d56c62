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

# The last of the classifiers in pyproject.toml.
NEWEST_PYTHON := $(lastword $(shell sed -n 's/.*Python :: \(3\.[0-9]*\).*/\1/p' pyproject.toml))
NEWEST := $(VENV)/newest
OLDEST := $(VENV)/oldest
UV_INSTALL := $(BIN)/uv pip install --quiet

# The tests that a new Python is likeliest to break, and those that an old library is.
OF_PYTHON := tests/model tests/keys tests/compiler/idioms tests/compiler/operations \
	tests/compiler/syntax tests/steppers/test_payoffs.py tests/runtime/test_jit.py \
	tests/formats/test_fingerprint.py tests/formats/test_parameters.py \
	tests/formats/test_rules_file.py tests/formats/test_version_1.py tests/api/test_edited_rules.py
OF_LIBRARIES := tests/runtime/test_cache.py tests/runtime/test_jit.py tests/runtime/test_memory.py \
	tests/compiler/operations/test_numbers.py tests/formats/test_version_1.py \
	$(patsubst %,tests/formats/graph_files/test_%.py,from_networkx graphml lookalikes node_link) \
	$(patsubst %,tests/cli/test_%.py,bad_input match progress) tests/tools/explorer/test_server.py \
	tests/solvers/external/disk/test_resume.py::test_a_folder_in_use_is_refused \
	tests/solvers/external/cluster/test_standing_cluster.py::test_it_serves_one_job_after_another

.PHONY: run test test-fast slow-list newest oldest lint wheel bench endings fuzz

run: $(INSTALLED)
	$(BIN)/zermelo solve $(GAME)

test: $(INSTALLED_DEV)
	$(BIN)/python -m pytest -n 2

# The cache is kept, or compiling the kernels would take as long as the tests.
test-fast: $(INSTALLED_DEV)
	ZERMELO_CACHE_DIR=$(abspath $(VENV))/cache $(BIN)/python -m pytest -n 2 --fast

slow-list: $(INSTALLED_DEV)
	$(BIN)/python -m pytest -n 2 --list-slow

newest: $(INSTALLED_DEV)
	rm -rf $(NEWEST)
	micromamba create --quiet --yes -p $(abspath $(NEWEST)) -c conda-forge python=$(NEWEST_PYTHON)
	$(UV_INSTALL) --python $(NEWEST) -c constraints.txt -e . hypothesis pytest-xdist
	$(NEWEST)/bin/python -m pytest -n 2 $(OF_PYTHON)

# What those libraries depend on is left at its newest, as it would be for a user.
oldest: $(INSTALLED_DEV)
	$(BIN)/uv venv --quiet --clear --python $(BIN)/python $(OLDEST)
	$(UV_INSTALL) --python $(OLDEST) --resolution lowest-direct -r pyproject.toml --extra all -e .
	$(UV_INSTALL) --python $(OLDEST) -c constraints.txt hypothesis playwright pytest-xdist
	$(OLDEST)/bin/python -m pytest -n 2 $(OF_LIBRARIES)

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
	$(INSTALL) --no-deps aima3  # it pins libraries that its games never import
	@touch $@ $(INSTALLED)

PYTHON ?= python3
BIN := .venv/bin
INSTALL := $(BIN)/python -m pip install --quiet --disable-pip-version-check --constraint constraints.txt
BIOME := npx --yes @biomejs/biome@2.6.12

# The real logs, for the shipped model and for the measurements.
DATA ?= ../shared/data
MEASUREMENTS := scores ratings ranking ablations plays discovery simulation

.PHONY: demo test lint model reference facts benchmark $(MEASUREMENTS)

demo: .venv/runtime
	@$(BIN)/playscribe explain

test: .venv/development
	OMP_NUM_THREADS=1 $(BIN)/pytest -q --numprocesses 2 --dist loadfile

lint: .venv/development
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-logo
	$(BIOME) ci --error-on-warnings

model: .venv/development
	$(BIN)/python -m benchmarks.recipe $(abspath $(DATA))

$(MEASUREMENTS): .venv/development
	$(BIN)/python -m benchmarks.$@ $(abspath $(DATA))

reference: .venv/runtime
	$(BIN)/playscribe words --markdown > docs/reference.md

facts: .venv/runtime
	$(BIN)/python -m benchmarks.facts $(DATA)

benchmark: .venv/runtime
	$(BIN)/python benchmarks/speed.py $(LOGS)

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/runtime: pyproject.toml constraints.txt | $(BIN)/python
	$(INSTALL) --editable .
	@touch $@

.venv/development: pyproject.toml constraints.txt | $(BIN)/python
	$(INSTALL) --editable ".[train,cluster,rl,studio,png,dev]"
	@touch $@ .venv/runtime

PYTHON ?= python3
BIN := .venv/bin
INSTALL := $(BIN)/python -m pip install --quiet --disable-pip-version-check --constraint constraints.txt
# An editable install leaves this to the first run, which may not be allowed to write.
COMPILE := $(BIN)/python -m compileall -q engine grammar perception playbook explain playscribe.py cli.py
BIOME := npx --yes @biomejs/biome@2.6.12

# The real logs, for the shipped model and for the measurements.
DATA ?= ../shared/data
MEASUREMENTS := speed facts scores ratings ranking ablations plays discovery simulation

.PHONY: demo test lint model reference fuzz mishaps $(MEASUREMENTS)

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
	$(BIN)/python -m benchmarks.$@ $(abspath $(DATA)) $(PARTS)

reference: .venv/runtime
	$(BIN)/playscribe words --markdown > docs/reference.md

fuzz: .venv/development
	$(BIN)/python -m benchmarks.fuzz 300

mishaps: .venv/development
	$(BIN)/python -m benchmarks.mishaps

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/runtime: pyproject.toml constraints.txt | $(BIN)/python
	$(INSTALL) --editable .
	@$(COMPILE)
	@touch $@

.venv/development: pyproject.toml constraints.txt | $(BIN)/python
	$(INSTALL) --editable ".[train,cluster,rl,studio,png,dev]"
	@$(COMPILE)
	@touch $@ .venv/runtime

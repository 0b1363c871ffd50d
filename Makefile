PYTHON ?= python3
BIN := .venv/bin
INSTALL := $(BIN)/python -m pip install --quiet --disable-pip-version-check --constraint constraints.txt

# The shipped model's games. These two, and the sample, are kept out of training to score it on.
GAMES ?= ../shared/data/rcss2d
HELD_OUT := $(GAMES)/played/08-Alder-Damson.rcg.xz $(GAMES)/played/21-Birch-Hazel.rcg.xz
TRAINING := $(filter-out $(HELD_OUT),$(sort $(wildcard $(GAMES)/played/*.rcg.xz)))

.PHONY: demo test lint model scores facts benchmark

demo: .venv/runtime
	@$(BIN)/playscribe explain

test: .venv/development
	$(BIN)/pytest -q

lint: .venv/development
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-logo

model: .venv/development
	$(BIN)/playscribe train $(TRAINING) --output perception/model.safetensors

scores: .venv/development
	$(BIN)/playscribe evaluate $(HELD_OUT) $(GAMES)/sample.rcg.xz

facts: .venv/runtime
	$(BIN)/python -m benchmarks.facts $(GAMES)/..

benchmark: .venv/runtime
	$(BIN)/python benchmarks/speed.py $(LOGS)

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/runtime: pyproject.toml constraints.txt | $(BIN)/python
	$(INSTALL) --editable .
	@touch $@

.venv/development: pyproject.toml constraints.txt | $(BIN)/python
	$(INSTALL) --editable ".[train,dev]"
	@touch $@ .venv/runtime

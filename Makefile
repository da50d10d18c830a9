PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
INSTALL := $(BIN)/python -m pip install --quiet --constraint constraints.txt

# The tests start pytest many times, and without cached bytecode each start compiles its plugins again.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: demo test test-full-size lint schema constraints floors

demo: $(VENV)/.serve
	$(BIN)/safetygate demo

test: $(VENV)/.dev
	$(BIN)/pytest tests -n 2 --dist worksteal -q -ra -m "not full_size" $(ARGS)

test-full-size: $(VENV)/.dev
	$(BIN)/pytest tests -n 2 --dist worksteal -q -ra -m full_size $(ARGS)

lint: $(VENV)/.dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache --no-logo

schema: $(VENV)/.dev
	$(BIN)/python -m tests.records.schema > data/metrics.schema.json

# Runs the tests and the demo with the oldest release of each dependency that pyproject.toml allows.
floors: $(VENV)/.dev
	$(BIN)/python -m pip install --quiet uv
	$(BIN)/uv venv --quiet --clear --python $(BIN)/python $(VENV)/floors
	$(BIN)/uv pip install --quiet --python $(VENV)/floors --resolution lowest-direct --editable '.[serve]'
	$(BIN)/uv pip install --quiet --python $(VENV)/floors build hatchling hypothesis jsonschema mlflow-skinny playwright psutil
	$(VENV)/floors/bin/pytest tests -n 2 -q -ra $(ARGS)
	$(VENV)/floors/bin/safetygate demo

# Pins today's releases. torch stays where it is: change that line by hand.
constraints:
	rm -rf $(VENV) && $(PYTHON) -m venv $(VENV)
	$(BIN)/python -m pip install --quiet --editable '.[dev,serve]' $$(grep '^torch==' constraints.txt)
	$(BIN)/python -m pip freeze --exclude-editable | sed 's/+cpu$$//' > constraints.txt

$(BIN)/python:
	$(PYTHON) -m venv $(VENV)

$(VENV)/.%: pyproject.toml constraints.txt | $(BIN)/python
	@echo "Installing safetygate[$*] into $(VENV); the first time, this takes a few minutes."
	$(INSTALL) --editable '.[$*]'
	@touch $@

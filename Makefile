PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
FULL_ADDER := sum = a ^ b ^ cin; carry = maj(a, b, cin)

# Packages are installed uncompiled, so Python must be free to cache what the tests import.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: demo test lint docs figures clean

demo: $(VENV)/.base
	$(BIN)/threshold-logic compile "a ^ b"
	@echo
	$(BIN)/threshold-logic table "a ^ b"
	@echo
	$(BIN)/threshold-logic compile "$(FULL_ADDER)"
	@echo
	$(BIN)/threshold-logic table "$(FULL_ADDER)"

test: lint
	$(BIN)/pytest -q -n 2 --dist loadfile

lint: $(VENV)/.dev docs
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports

docs: $(VENV)/.dev
	$(BIN)/mkdocs build --strict

figures: $(VENV)/.dev
	$(BIN)/python docs/figures/make_figures.py

clean:
	rm -rf $(VENV) site build dist

$(BIN)/pip:
	$(PYTHON) -m venv $(VENV)

$(VENV)/.base: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet --disable-pip-version-check --editable .
	@touch $@

$(VENV)/.dev: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet --disable-pip-version-check --no-compile --editable ".[dev]"
	@touch $@

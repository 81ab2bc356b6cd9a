PYTHON ?= python3
BIN := .venv/bin

.PHONY: demo test lint constraints

demo: .venv/ready
	$(BIN)/propter explain

test: .venv/ready
	$(BIN)/pytest

lint: .venv/ready node_modules
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	npm run --silent lint

constraints:
	$(BIN)/pip freeze --exclude-editable | grep -v ' @ ' > constraints.txt

node_modules: package.json
	npm install --silent --no-package-lock
	touch $@

.venv/ready: pyproject.toml constraints.txt
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --constraint constraints.txt --editable '.[dev]'
	$(BIN)/python -m compileall -q src
	touch $@

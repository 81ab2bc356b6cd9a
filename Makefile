PYTHON ?= python3
BIN := .venv/bin
PIP := $(BIN)/pip install --quiet --constraint constraints.txt --only-binary :all:

.PHONY: demo test lint site constraints

demo: .venv/base
	$(BIN)/propter explain

test: .venv/ready
	$(BIN)/pytest

lint: .venv/ready node_modules
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	npm run --silent lint

site: .venv/ready
	$(PIP) --editable '.[docs]'
	$(BIN)/sphinx-build --quiet --fail-on-warning --keep-going --conf-dir docs . site

constraints:
	$(BIN)/pip freeze --exclude-editable | grep -v ' @ ' > constraints.txt

node_modules: package.json
	npm install --silent --no-package-lock
	touch $@

# Compiling every library's bytecode would take longer than the rest of the install.
.venv/base: pyproject.toml constraints.txt
	$(PYTHON) -m venv .venv
	$(PIP) --no-compile --editable .
	touch $@

.venv/ready: .venv/base
	$(PIP) --editable '.[dev]'
	$(BIN)/python -m compileall -qq -j 0 src .venv/lib
	touch $@

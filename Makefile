# `make demo` and `make test` need only Python 3.11 or newer. They install into this folder, except that
# `make demo` adds the extension to VS Code if it finds `code`.

PYTHON ?= python3
BIN := .venv/bin
DEMO := examples/book-club/model.psl
EXTENSION := vscode-extension
VSIX := $(EXTENSION)/psl-lsp.vsix
NPM := $(shell command -v npm)
CODE := $(shell command -v code)

.PHONY: demo test lint vsix

demo: .venv/installed
	$(BIN)/psl-lsp check $(DEMO)
	$(BIN)/psl-lsp infer $(DEMO)
	$(BIN)/psl-lsp explain $(DEMO) 'Likes("Mole", "Moby-Dick")'
	$(BIN)/soinen laws examples/polynesian/words.tsv --output inferred-laws
	$(BIN)/soinen explain inferred-laws Hawaiian 't > k'
ifeq ($(NPM),)
	@echo "With npm on the PATH, this would also build the VS Code extension."
else
	@echo "Building $(VSIX)"
	@$(MAKE) vsix >/dev/null
ifeq ($(CODE),)
	@echo "To try it in VS Code, run 'Extensions: Install from VSIX...' on $(VSIX) and open $(DEMO)."
else
	code --install-extension $(VSIX) --force
	code . $(DEMO)
endif
endif

test: .venv/installed-dev $(if $(NPM),vsix)
	$(BIN)/pytest --numprocesses 2 --dist loadfile

lint: .venv/installed-dev $(EXTENSION)/node_modules
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	cd $(EXTENSION) && npm run check

# The extension carries the server as a wheel.
vsix: .venv/created $(EXTENSION)/node_modules
	rm -rf $(EXTENSION)/dist
	$(BIN)/pip wheel --quiet --no-deps --wheel-dir $(EXTENSION)/dist .
	cp LICENSE $(EXTENSION)/LICENSE
	cd $(EXTENSION) && npm run package

# Dependency groups need pip 25.1.
.venv/created:
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet 'pip>=25.1'
	touch $@

.venv/installed: .venv/created pyproject.toml
	$(BIN)/pip install --quiet --editable .
	$(BIN)/python -m compileall -q psl_lsp soinen_model
	touch $@

.venv/installed-dev: .venv/installed
	$(BIN)/pip install --quiet --group dev
	touch $@

$(EXTENSION)/node_modules: $(EXTENSION)/package-lock.json
	cd $(EXTENSION) && npm ci --ignore-scripts --no-audit --no-fund
	touch $@

PYTHON ?= python3
BIN := .venv/bin
INSTALLED := .venv/.installed
# The tests start hundreds of commands, and each would compile the source anew.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: install demo test test-servers test-extras lint

install: $(INSTALLED)

demo: $(INSTALLED)
	$(BIN)/counsel-lab demo $(ARGS)

test: $(INSTALLED)
	$(BIN)/python scripts/chromium.py
	$(BIN)/pytest --numprocesses auto --maxprocesses 4 --dist loadfile --no-loadscope-reorder $(ARGS)

test-servers: $(INSTALLED)
	$(BIN)/pytest -m servers $(ARGS)

test-extras: $(INSTALLED)
	$(PYTHON) scripts/install.py train voice
	$(BIN)/python scripts/chromium.py
	$(BIN)/pytest -m extras $(ARGS)

lint: $(INSTALLED)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

$(INSTALLED): pyproject.toml uv.lock
	$(PYTHON) scripts/install.py
	@touch $@

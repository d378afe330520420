PYTHON ?= python3
BIN := .venv/bin
INSTALLED := .venv/.installed
PYTEST := $(BIN)/pytest --numprocesses auto --maxprocesses 4 --dist loadfile --no-loadscope-reorder
# Each process that the tests start would compile the source anew.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: install demo test test-slow test-all test-servers test-extras lint chromium other-browsers servers extras espeak

install: $(INSTALLED)

demo: $(INSTALLED)
	$(BIN)/counsel-lab demo $(ARGS)

# The workers fill the cores, so BLAS's own threads would only spin.
test: chromium
	OMP_NUM_THREADS=1 $(PYTEST) -m "not slow" $(ARGS)

test-slow: chromium other-browsers servers extras espeak
	$(PYTEST) -m slow $(ARGS)

test-all: test test-slow

test-servers: chromium servers
	$(PYTEST) -m servers $(ARGS)

test-extras: chromium extras espeak
	$(PYTEST) -m extras $(ARGS)

lint: $(INSTALLED)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

chromium: $(INSTALLED)
	$(BIN)/python scripts/chromium.py

other-browsers:
	{ command -v WebKitWebDriver && command -v Xvfb && command -v firefox-esr; } >/dev/null \
		|| scripts/install_packages.sh webkit2gtk-driver xvfb firefox-esr fonts-dejavu-core

servers:
	scripts/install_servers.sh

# It speaks for the participant in the tests of hands-free mode.
espeak:
	command -v espeak-ng >/dev/null || scripts/install_packages.sh espeak-ng

extras: $(INSTALLED)
	$(PYTHON) scripts/install.py ner train voice

$(INSTALLED): pyproject.toml uv.lock
	$(PYTHON) scripts/install.py
	@touch $@

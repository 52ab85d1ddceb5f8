PYTHON ?= python3
BIN := .venv/bin
INSTALLED := .venv/installed
RUNNABLE := .venv/runnable
STUBS := .tools/stubs
NODE_TOOLS := .tools/node/node_modules/.bin
PYTEST := OMP_NUM_THREADS=1 PATH="$$PATH:$(CURDIR)/.tools/micropython/bin" $(BIN)/pytest -q -n auto
BENCHMARKS := straylight csf_accuracy chair_time csf_speed screen chain link faults calibration store \
	analysis_change analysis_reproduction analysis_speed analysis_trial console first_trial report_picture

.PHONY: demo test test-slow lint wheel-check oldest-check windows-check benchmarks hardware board-check

demo: $(RUNNABLE)
	$(BIN)/ocubench demo

test: $(INSTALLED)
	$(PYTEST) -m 'not slow'

test-slow: $(INSTALLED)
	$(PYTEST) -m slow

lint: $(INSTALLED) $(STUBS) $(NODE_TOOLS)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/mypy --config-file firmware/mypy.ini
	$(BIN)/lint-imports
	$(NODE_TOOLS)/biome ci --error-on-warnings
	$(NODE_TOOLS)/tsc --project jsconfig.json

# The demo and a run on a screen, by the installed package alone, from outside the checkout.
# To check an install from git instead: make wheel-check PACKAGE=git+file://$PWD
wheel-check: PACKAGE ?= dist/*.whl
wheel-check: $(INSTALLED)
	rm -rf dist && $(BIN)/python -m build --wheel
	scratch=$$(mktemp -d) && trap 'rm -rf "$$scratch"' EXIT && $(PYTHON) -m venv "$$scratch/env" && \
	"$$scratch/env/bin/pip" install -q $(PACKAGE) && cd "$$scratch" && \
	env/bin/ocubench demo && test -s ocubench-demo/report.pdf && \
	env/bin/pip install -q --no-compile pytest hypothesis playwright && \
	env/bin/pytest -q "$(CURDIR)/tests/apparatus/screen/test_page.py::test_a_run_by_the_public_commands_alone"

# The demo and the flashing tests, on the lowest version of each library that pyproject.toml allows.
oldest-check:
	scratch=$$(mktemp -d) && trap 'rm -rf "$$scratch"' EXIT && $(PYTHON) -m venv "$$scratch/env" && \
	sed -n '/^dependencies/,/^]/s/.*"\(.*\)>=\(.*\)",/\1==\2/p' pyproject.toml > "$$scratch/oldest.txt" && \
	"$$scratch/env/bin/pip" install -q --no-compile -r "$$scratch/oldest.txt" . pytest hypothesis mpy-cross && \
	"$$scratch/env/bin/ocubench" demo --output "$$scratch/demo" && \
	PATH="$$PATH:$(CURDIR)/.tools/micropython/bin" "$$scratch/env/bin/pytest" -q tests/firmware/test_micropython.py -k 'flash or upgrade or lands'

# The demo, and the host's tests that need no browser, by a Windows Python under Wine.
windows-check:
	.ci/windows -m ocubench demo --output .tools/windows/demo
	.ci/windows -m pytest -q -p no:cacheprovider tests/cli tests/definitions tests/report tests/store \
		tests/study tests/tables tests/apparatus/screen/test_commands.py tests/console/test_server.py

# Rewrites the figures in docs/. Choose some with: make benchmarks BENCHMARKS="straylight csf_accuracy csf_speed"
benchmarks: $(INSTALLED)
	$(BIN)/pip install -q -e '.[benchmark]'
	set -e; for name in $(BENCHMARKS); do \
	PATH="$$PATH:$(CURDIR)/.tools/micropython/bin" $(BIN)/python -m tests.benchmarks.$$name; done

hardware: $(INSTALLED)
	$(BIN)/pip install -q -e '.[hardware]'
	$(BIN)/python -m hardware

# KiCad's electrical and design rule checks with schematic parity, and the Gerber files' copper against the schematics.
board-check: $(INSTALLED)
	$(BIN)/python -m hardware --check-boards

$(RUNNABLE): pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/pip install -q -e .
	touch $@

$(INSTALLED): $(RUNNABLE)
	$(BIN)/pip install -q -e '.[dev]'
	touch $@

# Kept out of the environment, where they would shadow CPython's own library.
$(STUBS): | $(INSTALLED)
	$(BIN)/pip install -q --no-deps --target $@ 'micropython-rp2-rpi-pico2-stubs==1.29.*' 'micropython-stdlib-stubs==1.29.*'

# They only check the pages' scripts, which run as they are written.
$(NODE_TOOLS):
	npm install --silent --no-save --no-package-lock --prefix .tools/node @biomejs/biome@2.6.12 typescript@7.1.2

PYTHON ?= python3
BIN := .venv/bin
READY := .venv/.ready
# Benchmarks and screenshots need a real window. Without a display, Linux gets a virtual one.
NO_DISPLAY := $(if $(DISPLAY)$(WAYLAND_DISPLAY),,$(filter Linux,$(shell uname)))
ON_SCREEN := $(if $(NO_DISPLAY),xvfb-run -a -s "-screen 0 1366x768x24")
WINDOWS := build/windows
CONDA := micromamba create -q -y --override-channels -c conda-forge

.PHONY: installer test-windows
.PHONY: run test soak lint bench orange docs setup screen

run: setup
	$(BIN)/python app.py

test: setup
	$(BIN)/python -m pytest

# The oldest release that pyproject.toml allows of each dependency. Some need Python 3.11 or 3.12.
LOWEST ?= .venv-lowest
.PHONY: test-lowest
test-lowest:
	@sh scripts/system-packages.sh
	$(PYTHON) -m venv --clear $(LOWEST)
	$(LOWEST)/bin/pip install -q uv
	$(LOWEST)/bin/uv pip compile -q pyproject.toml -p $(LOWEST) --no-deps --resolution lowest-direct -o $(LOWEST)/pins.txt
	$(LOWEST)/bin/uv pip install -q -p $(LOWEST) -c $(LOWEST)/pins.txt -e ".[dev]"
	$(LOWEST)/bin/python -m pytest $(ONLY)

soak: setup
	MLVIZ_SOAK_ACTIONS=20000 $(BIN)/python -m pytest tests/window/test_soak.py

lint: setup
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

bench: screen
	$(BIN)/pip install -q -c constraints.txt -e ".[bench]"
	env -u PYTHONDONTWRITEBYTECODE $(ON_SCREEN) $(BIN)/python benchmarks/run.py $(ONLY)

# Orange (1.7 GB) gets an environment of its own. `make bench` times it once it is there.
orange:
	sh scripts/system-packages.sh libnss3 libasound2-dev libxcomposite1 libxdamage1 libxkbfile1 libxrandr2 libxtst6 libxi6 libgbm1
	$(PYTHON) -m venv .venv-orange
	.venv-orange/bin/pip install -q "orange3==3.40.*" orange3-educational PyQt6 PyQt6-WebEngine

docs: screen
	$(BIN)/python scripts/reference.py
	$(BIN)/python scripts/thumbnails.py
	$(ON_SCREEN) $(BIN)/python scripts/animation.py docs/window.gif

# Both run on Debian or Ubuntu. The setup program and the zip go in dist/.
installer: $(WINDOWS)/.ready
	sh scripts/system-packages.sh nsis gcc-mingw-w64-x86-64-win32 librsvg2-bin icoutils
	$(WINDOWS)/tools/bin/python scripts/windows/build.py

test-windows: installer
	sh scripts/system-packages.sh wine wine64 xvfb xauth xdotool openbox
	xvfb-run -a -s "-screen 0 1366x768x24" $(WINDOWS)/tools/bin/python scripts/windows/try_setup.py
	$(WINDOWS)/tools/bin/python scripts/windows/run_suite.py $(ONLY)

# The same Python twice: one to ship, and one that can compile its bytecode here.
# With 3.12, importing scikit-learn aborts in Wine 8.
$(WINDOWS)/.ready:
	@command -v micromamba >/dev/null || { echo "Install micromamba first: it fetches Python for Windows."; exit 1; }
	$(CONDA) -p $(abspath $(WINDOWS))/runtime --platform win-64 python=3.11
	$(CONDA) -p $(abspath $(WINDOWS))/tools python=3.11 uv
	touch $@

setup: $(READY)
	@sh scripts/system-packages.sh

screen: setup
	$(if $(NO_DISPLAY),@sh scripts/system-packages.sh xvfb xauth)

$(READY): pyproject.toml constraints.txt
	@$(PYTHON) -c "import ensurepip" 2>/dev/null || sh scripts/system-packages.sh python3-venv
	$(PYTHON) -m venv .venv
	$(BIN)/pip install -q -c constraints.txt -e ".[dev]"
	touch $@

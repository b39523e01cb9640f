# Each target sets up what it needs. Works with GNU make 3.81, which macOS ships.
BIN := .venv/bin
OUT ?= out
EXAMPLES := examples/reviews/red.json examples/reviews/amber.json examples/reviews/green.json
DEMO_FOLDER = $(OUT)/demo/folder
COMPILE := $(BIN)/uv pip compile pyproject.toml --quiet --universal --python-version 3.11 \
	--custom-compile-command "make lock"
# In the folders' order, which starts the slow tests first.
PYTEST := pytest -n 4 --dist loadfile --no-loadscope-reorder

# Set-up links Redis or Tesseract here if the machine has none.
export PATH := $(CURDIR)/$(BIN):$(PATH)

.PHONY: help setup setup-runtime setup-tests desk demo run up test test-fast test-install test-browser coverage lint chaos bench lock clean
.NOTPARALLEL:

help: ## Show this list
	@awk -F ':.*## ' '/^[a-z-]+:.*## / {printf "  make %-13s %s\n", $$1, $$2}' Makefile

setup: ## Create .venv with the pinned dependencies and tools, and install Redis and Tesseract if they are missing
	@sh scripts/python-env.sh requirements-dev.lock
	@sh scripts/program.sh redis
	@sh scripts/program.sh tesseract

setup-runtime:
	@sh scripts/python-env.sh requirements.lock
	@sh scripts/program.sh redis
	@sh scripts/program.sh tesseract

setup-tests: setup
	@sh scripts/program.sh pango
	@sh scripts/program.sh chromium
	@sh scripts/host-env.sh

desk: setup-runtime ## Open the desk in the browser, on out; ARGS=--stand-in needs no key
	@sh scripts/program.sh pango || true
	$(BIN)/reviewchain desk "$(OUT)" $(ARGS)

demo: setup-runtime ## Review three requests and a folder of PDFs with the stand-in, into out/demo; needs no key
	$(BIN)/reviewchain run $(EXAMPLES) --stand-in --fresh --out "$(OUT)/demo" $(ARGS)
	$(BIN)/python examples/downloads.py "$(DEMO_FOLDER)"
	$(BIN)/reviewchain run "$(DEMO_FOLDER)/downloads" --reference 26/01873/F --policies "$(DEMO_FOLDER)/policies" \
		--positions "$(DEMO_FOLDER)/positions.md" --address "Land north of Pippin Lane, Aldermere (an invented place)" \
		--proposal "Erection of 140 dwellings" --stand-in --fresh --out "$(DEMO_FOLDER)/out" $(ARGS)

run: $(if $(REQUEST),setup-runtime) ## Review REQUEST=file.json with Claude, into out; needs ANTHROPIC_API_KEY
	$(if $(REQUEST),,$(error Name the request: make run REQUEST=file.json))
	$(BIN)/reviewchain run "$(patsubst ~/%,$(HOME)/%,$(REQUEST))" --out "$(OUT)" $(ARGS)

up: setup-runtime ## Run Redis, a worker and Flower until Ctrl-C; ARGS=--stand-in needs no key
	$(BIN)/reviewchain up $(ARGS)

test: setup-tests ## Run the tests; needs no key
	$(BIN)/$(PYTEST) $(ARGS)

test-fast: setup ## Run the tests that start no process
	$(BIN)/pytest -n auto --dist worksteal --no-processes $(ARGS)

test-install: setup ## Install the last commit from its git URL beside arq, with pip 23, and run a review
	$(BIN)/pytest -m install $(ARGS)

test-browser: setup ## Renew the docs' pictures of Flower and the desk, in headless Chromium
	@sh scripts/program.sh chromium
	$(BIN)/pytest -m browser $(ARGS)

coverage: export COVERAGE_RCFILE := $(CURDIR)/scripts/coverage/coverage.ini
coverage: export PYTHONPATH := $(CURDIR)/scripts/coverage
coverage: setup-tests ## Show the branch coverage of each file, workers included; ARGS=tests/cli runs only those
	$(BIN)/coverage erase
	$(BIN)/coverage run -m $(PYTEST) $(ARGS)
	$(BIN)/coverage combine --quiet
	$(BIN)/coverage report
	$(if $(ARGS),,$(BIN)/coverage report --include='reviewchain/verdict/*' --format=total --fail-under=95)

lint: setup ## Check style, types and the import rules
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy -p reviewchain -p benchmarks
	$(BIN)/lint-imports

chaos: setup ## Kill workers and Redis under load, and check that every review ends
	$(BIN)/python -m benchmarks.chaos $(ARGS)

bench: setup-tests ## Run the benchmarks
	$(BIN)/python -m benchmarks $(ARGS)

lock: ## Pin the dependencies of pyproject.toml; ARGS=--upgrade moves them all forward
	@test -x $(BIN)/uv || sh scripts/python-env.sh requirements-dev.lock
	$(COMPILE) --extra dev --output-file requirements-dev.lock $(ARGS)
	$(COMPILE) --extra desk --constraint requirements-dev.lock --no-annotate --output-file requirements.lock
	$(COMPILE) --extra desk --group host --resolution lowest-direct --no-annotate --output-file requirements-host.lock $(ARGS)

clean: ## Remove .venv, caches and the demo's output; keeps your reviews and the data of `up`
	rm -rf .venv .tools build dist *.egg-info "$(OUT)/demo" .coverage* .hypothesis .*_cache
	find . -name __pycache__ -type d -prune -exec rm -rf {} +

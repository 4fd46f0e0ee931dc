PYTHON ?= python3
BIN := .venv/bin
READY := .venv/.ready

.PHONY: demo test lint stack chaos bench

demo: $(READY)  ## Watch the sample story's timeline grow in a browser
	$(BIN)/storysofar demo

test: $(READY)  ## Run the tests
	$(BIN)/python -m compileall -q storysofar
	$(BIN)/pytest --numprocesses 2 --dist loadgroup $(ARGS)

stack: $(READY)  ## Run the streaming deployment here, without Docker
	$(BIN)/python -m scripts.stack

chaos: $(READY)  ## Kill its parts at random, then check that nothing was lost
	$(BIN)/python -m scripts.chaos $(ARGS)

bench: $(READY)  ## Measure speed and scale: make bench DATA=FOLDER
	$(BIN)/pip install --quiet --constraint constraints.txt --editable '.[plots]'
	$(BIN)/python -m benchmarks $(DATA) --write $(ARGS)

lint: $(READY)  ## Check style, types and layers
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

$(READY): pyproject.toml constraints.txt
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --constraint constraints.txt --editable '.[dev]'
	touch $@

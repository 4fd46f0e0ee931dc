PYTHON ?= python3
BIN := .venv/bin
LOWEST := .cache/lowest
READY := .venv/.ready

.PHONY: demo test test-lowest lint stack chaos bench

demo: $(READY)  ## Watch the sample story's timeline grow in a browser
	$(BIN)/storysofar demo

test: $(READY)  ## Run the tests
	$(BIN)/python -m compileall -q storysofar
	$(BIN)/pytest --numprocesses 2 --dist loadgroup $(ARGS)

test-lowest: $(READY)  ## Run them on the lowest version that we accept of each dependency
	$(BIN)/pip install --quiet uv
	$(BIN)/uv venv --quiet --clear --python $(BIN)/python $(LOWEST)
	# Left alone, huggingface_hub's typer-slim would bring a newer typer with it.
	echo 'typer-slim<0.20' | $(BIN)/uv pip compile --quiet --python $(LOWEST) pyproject.toml \
		--resolution lowest-direct --constraint - --output-file $(LOWEST)/constraints.txt
	$(BIN)/uv pip install --quiet --python $(LOWEST) --constraint $(LOWEST)/constraints.txt --editable '.[dev]'
	$(LOWEST)/bin/pytest --numprocesses 2 --dist loadgroup $(ARGS)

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

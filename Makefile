PYTHON ?= python3
BIN := .venv/bin

.PHONY: lab test test-hub test-stan-mistakes lessons benchmark

lab: .venv/installed
	$(BIN)/bayes-course lab $(ARGS)

test: .venv/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	@# One at a time, since they all have the same module name.
	set -e; for file in solutions/*/exercises.py starter/exercises.py; do $(BIN)/mypy --no-error-summary $$file; done
	$(BIN)/lint-imports
	$(BIN)/pytest -n auto --dist loadgroup

# Starts a real JupyterHub, and makes and removes three Unix accounts, so it needs root.
test-hub: .venv/installed-dev
	$(if $(filter 0,$(shell id -u)),,sudo --preserve-env env "PATH=$$PATH:/usr/sbin") \
		$(BIN)/python -B -m pytest -p no:cacheprovider tests/hub/on_a_real_hub.py

# Compiles every declared Stan mistake, which is too slow for `make test`.
test-stan-mistakes: .venv/installed-dev
	$(BIN)/pytest -n auto tests/checker/every_stan_mistake.py

# Generate lessons/ from solutions/. ONLY=03-summaries does one assignment.
lessons: .venv/installed
	JUPYTER_CONFIG_PATH=. $(BIN)/nbgrader generate_assignment "$(or $(ONLY),*)" --no-db --force --log-level=WARN

benchmark: .venv/installed-dev
	$(BIN)/python -m benchmarks $(ONLY)

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/installed: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --editable .
	touch $@

.venv/installed-dev: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --editable ".[dev]"
	touch $@ .venv/installed

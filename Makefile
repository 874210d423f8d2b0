PYTHON ?= python3
BIN := .venv/bin

.PHONY: lab extension test test-extension test-hub test-stan-mistakes lessons benchmark

lab: .venv/installed
	$(BIN)/bayes-course lab $(ARGS)

test: .venv/installed-dev test-extension
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	@# One at a time, since they all have the same module name.
	set -e; for file in solutions/*/exercises.py starter/exercises.py; do $(BIN)/mypy --no-error-summary $$file; done
	$(BIN)/lint-imports
	$(BIN)/python -m compileall -q autograde course
	$(BIN)/pytest -n auto --dist loadgroup

# Build lab/bundle/, which is committed so that installing needs no Node.
extension: .venv/installed-dev lab/node_modules/.package-lock.json
	cd lab && PATH="$(CURDIR)/$(BIN):$$PATH" npm run --silent build

# Lint and type-check the TypeScript, and fail if building it changes the bundle.
test-extension: .venv/installed-dev lab/node_modules/.package-lock.json
	cd lab && npm run --silent lint
	rm -rf .venv/bundle && cp -R lab/bundle .venv/bundle
	$(MAKE) extension
	@diff -rq .venv/bundle lab/bundle || { echo "lab/bundle was out of date. Commit it."; exit 1; }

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
	$(BIN)/python -m compileall -q autograde course
	$(BIN)/python -m benchmarks $(ONLY)

$(BIN)/python:
	$(PYTHON) -m venv .venv

lab/node_modules/.package-lock.json: lab/package-lock.json
	cd lab && npm ci --ignore-scripts

# uv takes seconds where pip takes most of a minute, but only pip knows of a mirror in pip.conf.
define install
	$(BIN)/python -m pip install --quiet uv
	$(BIN)/uv pip install --quiet --python $(BIN)/python --reinstall-package bayes-course $(2) \
		--editable "$(1)" || $(BIN)/python -m pip install --quiet --editable "$(1)"
endef

# Even an editable install copies the bundle. The libraries are byte-compiled while Lab opens.
.venv/installed: pyproject.toml lab/bundle/package.json | $(BIN)/python
	$(call install,.)
	nice $(BIN)/python -m compileall -qq -x /tests/ .venv/lib >/dev/null 2>&1 &
	touch $@

.venv/installed-dev: pyproject.toml lab/bundle/package.json | $(BIN)/python
	$(call install,.[dev],--compile-bytecode)
	touch $@ .venv/installed

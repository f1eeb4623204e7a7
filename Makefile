# Every target does its own set-up, and needs only Python 3.11 or later.
PYTHON ?= python3
UV := .tools/bin/uv
RUN := $(UV) run --quiet --locked --python $(PYTHON)

.PHONY: demo test lint docs incidents soak bench

demo: $(UV)
	@$(RUN) sh examples/handbook/demo.sh

test: $(UV)
	$(RUN) pytest -q -n auto

lint: $(UV)
	$(RUN) ruff check
	$(RUN) ruff format --check
	$(RUN) mypy --strict
	$(RUN) lint-imports

docs: $(UV)
	$(RUN) python -m tests.docs.generated

incidents: $(UV)
	$(RUN) python -m tests.stateful.incident_table

soak: $(UV)
	$(RUN) python -m tests.soak

bench: $(UV)
	$(RUN) --group peers python -m benchmarks

$(UV):
	$(PYTHON) -m venv .tools
	.tools/bin/pip install --quiet uv==0.14.0

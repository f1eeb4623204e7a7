# Every target does its own set-up, and needs only Python 3.11 or later.
PYTHON ?= python3
UV := .tools/bin/uv
RUN := $(UV) run --quiet --locked --python $(PYTHON)

PYTHONS ?= python3.11 python3.13
FUZZ_SECONDS ?= 600
SEED ?= 0

.PHONY: demo test test-slow lint docs coverage mutants wheel installs incidents fuzz soak bench

demo: $(UV)
	@$(RUN) sh examples/handbook/demo.sh

test: $(UV)
	$(RUN) pytest -q -n auto -m "not slow"

test-slow: $(UV)
	$(RUN) pytest -q -n auto -m slow

lint: $(UV)
	$(RUN) ruff check
	$(RUN) ruff format --check
	$(RUN) mypy --strict
	$(RUN) lint-imports

docs: $(UV)
	$(RUN) python -m tests.docs.generated

coverage: $(UV)
	$(RUN) coverage run -m pytest -q @tests/mutation/quick.txt
	$(RUN) coverage report

mutants: $(UV)
	$(RUN) python -m tests.mutation $(ARGS)

wheel: $(UV)
	$(RUN) python -m tests.install --wheel

installs: $(UV)
	$(RUN) python -m tests.install $(PYTHONS)

incidents: $(UV)
	$(RUN) python -m tests.stateful.incident_table

fuzz: $(UV)
	for machine in grade rectification evidence tally continuity; do \
	    $(RUN) statekeel fuzz $$machine --seconds $(FUZZ_SECONDS) --seed $(SEED) --jobs 2 || exit; \
	done

soak: $(UV)
	$(RUN) python -m tests.soak

bench: $(UV)
	$(RUN) --group peers python -m benchmarks

$(UV):
	$(PYTHON) -m venv .tools
	.tools/bin/pip install --quiet uv==0.14.0

# Every target does its own set-up, and needs only Python 3.11 or later.
PYTHON ?= python3
UV := .tools/bin/uv
RUN := $(UV) run --quiet --locked --python $(PYTHON)

PYTHONS ?= python3.11 python3.14
FUZZ_SECONDS ?= 600
SEED ?= 0
MACHINES ?= grade rectification evidence tally continuity
MIN_SCORE ?= 85
EFFORT ?= 1
REGRESSIONS := adapters/statekeel/check/porting/regressions

.PHONY: demo test test-slow test-lowest lint docs screenshot coverage mutants vectors wheel installs incidents fuzz soak bench

demo: $(UV)
	@$(RUN) sh examples/handbook/demo.sh

test: $(UV)
	$(RUN) pytest -q -n auto -m "not slow"

test-slow: $(UV)
	$(RUN) pytest -q -n auto -m slow

# The lowest version of each dependency that pyproject.toml allows, beside today's test tools.
# OpenTelemetry's SDK, which the tests use, works only with the API of its own version.
# Starlette is left to FastAPI, which the tests use too, and which needs a newer one.
LOWEST := .statekeel/lowest
test-lowest: $(UV)
	$(UV) venv --quiet --clear --python $(PYTHON) $(LOWEST)
	$(UV) pip compile --quiet --python $(LOWEST) --all-extras --resolution lowest-direct --no-deps \
	    --no-strip-extras pyproject.toml | grep -E '^[a-z0-9-]+(\[.*\])?==' \
	    | sed '/^starlette==/d;/^opentelemetry-api==/{p;s/api/sdk/;}' > $(LOWEST)/pins.txt
	$(UV) pip install --quiet --python $(LOWEST) --override $(LOWEST)/pins.txt -e '.[all]' --group dev
	$(LOWEST)/bin/pytest -q $(or $(ARGS),-n auto)

lint: $(UV)
	$(RUN) ruff check
	$(RUN) ruff format --check
	$(RUN) mypy --strict
	$(RUN) lint-imports

docs: $(UV)
	$(RUN) python -m tests.docs.generated

screenshot: $(UV)
	PYTHONPATH=examples $(RUN) python -m tests.inspector.screenshot docs/inspector.png

coverage: $(UV)
	$(RUN) coverage run -m pytest -q @tests/mutation/quick.txt
	$(RUN) coverage report

mutants: $(UV)
	for machine in $(MACHINES); do \
	    $(RUN) statekeel mutate $$machine --min-score $(MIN_SCORE) || failed=1; \
	done; exit $${failed:-0}

# A machine's other regression traces are vectors already, so its mutants' trace needn't repeat them.
vectors: $(UV)
	for machine in $(MACHINES); do \
	    others=$$(ls $(REGRESSIONS)/$$machine/*.jsonl | grep -v /mutants.jsonl | sed 's/^/--vector /'); \
	    $(RUN) statekeel mutate $$machine --effort $(EFFORT) $$others \
	        --save-vectors $(REGRESSIONS)/$$machine/mutants.jsonl || exit; \
	done
	$(MAKE) docs

wheel: $(UV)
	$(RUN) python -m tests.install --wheel

installs: $(UV)
	$(RUN) python -m tests.install $(PYTHONS)

incidents: $(UV)
	$(RUN) python -m tests.stateful.incident_table

fuzz: $(UV)
	for machine in $(MACHINES); do \
	    $(RUN) statekeel fuzz $$machine --seconds $(FUZZ_SECONDS) --seed $(SEED) --jobs 2 || exit; \
	done

soak: $(UV)
	$(RUN) python -m tests.soak
	$(RUN) python -m tests.soak.workers

bench: $(UV)
	$(RUN) --group peers python -m benchmarks

$(UV):
	$(PYTHON) -m venv .tools
	.tools/bin/pip install --quiet uv==0.14.0

#!/bin/sh
# Grades a copy of the handbook three times, reports the findings, and checks each exit code.
set -eu
copy=$(mktemp -d)
trap 'rm -rf "$copy"' EXIT
cd "$(dirname "$0")"
cp -R docs graders grade.toml "$copy"
cd "$copy"
unset STATEKEEL_STORE

expect() {
    wanted=$1
    printf '\n# %s\n' "$2"
    shift 2
    echo "\$ $*"
    code=0
    "$@" || code=$?
    [ "$code" -eq "$wanted" ] || { echo "expected exit $wanted, got $code" >&2; exit 1; }
}

expect 1 "The third grader fails once, on purpose." statekeel grade run docs --config grade.toml
expect 0 "The grade that it leaves is provisional." statekeel grade status --config grade.toml
expect 0 "The next run retries only that stage." statekeel grade run docs --config grade.toml
expect 0 "The third has nothing to do." statekeel grade run docs --config grade.toml
expect 1 "The report has the findings. As a gate in CI, it fails." \
    statekeel grade report --config grade.toml --fail-on needs-work

"""Deterministic simulation: the real host, workers and handlers, on one thread, under faults.

A *scenario* is a user's function that starts workers, plays clients and makes assertions. A *run*
is one call of it, in which a seed makes every choice.

- `loop` and `patches` give a run its one thread and its virtual time.
- `choices` and `faults` decide what happens, and keep what they decided so that it can be shrunk.
- `processes`, `shell` and `programs` put the real host and worker in processes that can crash.
- `streams`, `attempts`, `sends` and `monitor` hold commits and calls to the worker's promises.
- `world` is what a scenario sees, `settling` its wait for rest, and `story` what a failure tells.
- `running` makes one run, `searching` makes many, and `saved` is the file of one that failed.
"""

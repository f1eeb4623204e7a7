"""The exhaustive search: one graph of numbered states, and the checks that are made on it."""

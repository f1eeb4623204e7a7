"""Mutation testing: planting small faults in a machine, to see if its properties notice."""

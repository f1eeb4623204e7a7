"""The workload in each peer's own style. Each has a module, so that none pays for another."""

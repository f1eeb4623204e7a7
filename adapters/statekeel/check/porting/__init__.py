"""A machine as the reference for ports in other languages: its spec, and a test of conformance."""

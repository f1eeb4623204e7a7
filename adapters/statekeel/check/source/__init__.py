"""Looking into a machine's own code, and running variants of it. No file is ever written."""

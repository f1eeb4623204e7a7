"""Random walks, within a model and beyond it, and the shrinking of what they find."""

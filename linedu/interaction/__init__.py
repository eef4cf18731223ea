"""The explorer, its controls, and the other things that a student touches."""

"""Checks on the text of a model. They run on every keystroke, and import no numerical library."""

"""Grounding, solving and conflicts."""

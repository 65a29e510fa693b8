"""Grounding, solving and conflicts."""

# A constraint holds if it is missed by no more than this. It is here because the checks of rules load no numpy.
MAX_VIOLATION = 1e-5

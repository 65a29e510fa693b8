"""Checks on a finished run."""

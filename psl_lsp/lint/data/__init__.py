"""Checks that read the data and ground the rules."""

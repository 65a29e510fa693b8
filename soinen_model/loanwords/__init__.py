"""Tells inherited pairs of words from borrowed ones (after Dellert 2019)."""

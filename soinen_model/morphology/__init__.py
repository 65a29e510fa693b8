"""Splits words into a stem and a suffix (after Dellert 2019)."""

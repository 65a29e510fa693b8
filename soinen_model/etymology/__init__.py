"""Traces each word through a family tree (after Blaschke et al. 2022)."""

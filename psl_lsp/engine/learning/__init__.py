"""Weights from truth data. A split is grounded once, and then solved again and again under other weights."""

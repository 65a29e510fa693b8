"""From aligned cognates to a proto-inventory and sound laws, after Daneyko (2020)."""

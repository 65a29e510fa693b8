"""From text to trees with ranges, plus errors. Nothing here raises on bad input or knows what a name means."""

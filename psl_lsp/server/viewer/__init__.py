"""The requests of the fact viewer's panel: `protocol` defines them, `bridge` receives them, and `panel` answers."""

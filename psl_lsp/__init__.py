"""Check, run and explain Probabilistic Soft Logic models."""

import lazy_loader

# Each name in `__init__.pyi` is loaded on first use, so that the linter starts without the engine.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)

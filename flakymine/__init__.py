"""Mine the places where a project talks for the history of its flaky tests."""

import lazy_loader

__version__ = "0.2.0"

# The names in __init__.pyi are imported on first use, so that this import loads no heavy library.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)

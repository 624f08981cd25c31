"""Networks from data: their arcs, their tables, and checks of them against the data."""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)

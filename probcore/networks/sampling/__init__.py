"""Drawing rows from a network, and the methods that estimate posteriors from them."""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)

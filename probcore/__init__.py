"""Probability tables, independence checks and Bayesian models for a table.

Public names are listed in the stub beside this file and load on first use, so that a page pays
only for the libraries that it needs.
"""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)

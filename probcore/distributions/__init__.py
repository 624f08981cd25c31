"""Families of distributions, fitting, Bayesian updating and pooled estimates for groups."""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)

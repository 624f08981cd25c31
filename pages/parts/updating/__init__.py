"""The sections of the Bayesian updating page."""

"""The sections of the Distributions page."""

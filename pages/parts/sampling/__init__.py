"""The Sampling page's sections."""

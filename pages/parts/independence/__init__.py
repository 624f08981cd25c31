"""The sections of the Independence page."""

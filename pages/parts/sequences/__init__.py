"""The sections of the Sequences page."""

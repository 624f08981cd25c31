"""The sections of the Findings page."""

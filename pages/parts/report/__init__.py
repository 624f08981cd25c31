"""The sections of the Report page."""

"""Asking the questions for the analyst: the map of pairs, findings, and what tells about a target."""

"""The Network page's sections, and the visitor's current network."""

"""The sections of the Naive Bayes page."""

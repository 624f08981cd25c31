"""The one error type."""


class ProbcoreError(ValueError):
    """A refusal. The message is plain text that names the cause and the way out."""

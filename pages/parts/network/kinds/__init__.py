"""The sections under Other kinds."""

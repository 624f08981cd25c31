"""The dashboard's pages."""

import os

# Arrow's own allocator keeps what a departed visitor's table held. Set before Arrow is first loaded.
os.environ.setdefault("ARROW_DEFAULT_MEMORY_POOL", "system")

from .rows import sample as sample
from .rows import sample_codes as sample_codes

from .generators import METHODS as METHODS
from .rows import synthesize as synthesize
from .scoring import Scorecard as Scorecard
from .scoring import scorecard as scorecard
from .scoring import side_by_side as side_by_side
from .source import LEAST_ROWS as LEAST_ROWS
from .source import starting_columns as starting_columns

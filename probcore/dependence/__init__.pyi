from .cell_by_cell import Breakdown as Breakdown
from .cell_by_cell import breakdown as breakdown
from .result import METHODS as METHODS
from .result import IndependenceTest as IndependenceTest
from .testing import independence as independence

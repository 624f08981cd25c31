from .answers import Answers as Answers
from .calls import TABLE as TABLE
from .calls import Call as Call
from .code import snippet as snippet
from .pins import Pin as Pin
from .printing import as_frame as as_frame
from .printing import show as show
from .spreadsheet import to_csv as to_csv

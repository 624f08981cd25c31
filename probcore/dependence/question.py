"""What makes a question of independence well formed."""

from collections.abc import Sequence

from probcore import phrases
from probcore.dataset import Dataset
from probcore.errors import ProbcoreError

MOST_GIVEN = 30


def checked_question(data: Dataset, x: str, y: str, given: str | Sequence[str] | None) -> tuple[str, ...]:
    """The given columns, each once."""
    given = (given,) if isinstance(given, str) else tuple(dict.fromkeys(() if given is None else given))
    for name in (x, y, *given):
        data[name]
    if x == y:
        raise ProbcoreError(
            f"{phrases.quoted(x)} cannot be tested against itself. Choose two different columns."
        )
    for name in (x, y):
        if name in given:
            raise ProbcoreError(
                f"{phrases.quoted(name)} is both tested and given. Take it out of the given columns."
            )
    if len(given) > MOST_GIVEN:
        raise ProbcoreError(
            f"At most {MOST_GIVEN} columns can be given, not {len(given)}. Keep those that matter most."
        )
    return given

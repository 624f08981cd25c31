"""Which columns and cases an answer rests on, and the sentence that says what it left out."""

from collections.abc import Sequence

from probcore import phrases
from probcore.dataset import Dataset
from probcore.errors import ProbcoreError

Names = str | Sequence[str] | None
_MANY_BLANKS = 0.25


def as_names(columns: Names) -> list[str]:
    return [] if columns is None else [columns] if isinstance(columns, str) else list(columns)


def refuse_repeats(columns: Sequence[str]) -> None:
    if repeated := {name for name in columns if columns.count(name) > 1}:
        raise ProbcoreError(f"{phrases.names(sorted(repeated))} is named twice. Use each column once.")


def unit(data: Dataset) -> str:
    return "row" if data.weights is None else "case"


def many_are_blank(filled: int, total: int) -> bool:
    """Whether leaving blanks out could change an answer enough to belong in its sentence."""
    return total - filled > _MANY_BLANKS * total


def among_filled(
    data: Dataset, columns: Sequence[str], *, where: str | None = None, always: bool = False
) -> str:
    """How a sentence begins if it leaves out many cases: a blank often means "none", and not "unknown"."""
    filled = data.cases_in(data.complete(columns))
    if not (always or many_are_blank(filled, data.n)):
        return ""
    gappy = [name for name in columns if data[name].blank.any()]
    cases = f"{unit(data)}s with {where}" if where else f"{unit(data)}s"
    return among_share(filled / data.n, cases, gappy)


def among_share(share: float, cases: str, gappy: Sequence[str]) -> str:
    return (
        f"Among the {phrases.percent(share)} of {cases} where {phrases.names(gappy)} "
        f"{'is' if len(gappy) == 1 else 'are'} filled in: "
    )


def figures(count: int, total: int) -> str:
    return f"{phrases.percent(count / total)} ({count:,} of {total:,})"


def blank_notes(data: Dataset, columns: Sequence[str], n_missing: int) -> tuple[str, ...]:
    if not n_missing:
        return ()
    gappy = [name for name in columns if data[name].blank.any()]
    return (
        f"Left out: {n_missing:,} of {phrases.counted(data.n, unit(data))}, with a blank in "
        f"{phrases.names(gappy, last='or')}.",
    )

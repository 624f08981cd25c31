"""The one way that users' text gets into anything that renders Markdown."""

import re

_RISKY = re.compile(r"[!-/:-@\[-`{-~]|w(?=w\.)", re.IGNORECASE)
# Emoji codes, arrows and bare addresses are rewritten after escapes are resolved. An empty span
# inside them stops that and shows nothing.
_REWRITTEN_LATER = re.compile(r":(?=\S)|@|w|[<>~-](?=[-=>])", re.IGNORECASE)
_EMPTY_SPAN = ":gray[]"


def as_typed(text: object) -> str:
    line = " ".join(str(text).split())

    def escape(match: re.Match[str]) -> str:
        escaped = match[0] if match[0].isalpha() else "\\" + match[0]
        return escaped + (_EMPTY_SPAN if _REWRITTEN_LATER.match(line, match.start()) else "")

    return _RISKY.sub(escape, line)

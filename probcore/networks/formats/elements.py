"""XML elements that know their lines. Entities and outside references are refused."""

from dataclasses import dataclass, field
from typing import Any
from xml.sax import ContentHandler, SAXParseException

from defusedxml import DefusedXmlException, sax

from probcore.networks.formats.draft import refusal


@dataclass
class Element:
    tag: str  # in lower case, as are the attributes' names
    line: int
    attributes: dict[str, str] = field(default_factory=dict)
    children: list["Element"] = field(default_factory=list)
    pieces: list[str] = field(default_factory=list)

    @property
    def text(self) -> str:
        return "".join(self.pieces).strip()

    def all(self, *tags: str) -> list["Element"]:
        return [child for child in self.children if child.tag in tags]

    def texts(self, *tags: str) -> list[str]:
        return [child.text for child in self.all(*tags)]

    def one(self, tag: str) -> "Element":
        if len(found := self.all(tag)) != 1:
            raise refusal(self.line, f"Exactly one <{tag}> is needed here, and there are {len(found)}.")
        return found[0]


class _Builder(ContentHandler):
    def __init__(self) -> None:
        super().__init__()
        self.open = [Element("", 1)]

    @property
    def line(self) -> int:
        return self._locator.getLineNumber() or 1  # type: ignore[attr-defined]

    def startElement(self, name: str, attrs: Any) -> None:
        element = Element(name.lower(), self.line, {key.lower(): value for key, value in attrs.items()})
        self.open[-1].children.append(element)
        self.open.append(element)

    def endElement(self, name: str) -> None:
        self.open.pop()

    def characters(self, content: str) -> None:
        self.open[-1].pieces.append(content)


def parse_xml(content: bytes, root: str) -> Element:
    builder = _Builder()
    try:
        sax.parseString(content, builder)
    except SAXParseException as error:
        raise refusal(error.getLineNumber(), f"This is not well-formed XML ({error.getMessage()}).") from None
    except DefusedXmlException:
        raise refusal(
            builder.line, "XML entities and outside references are not read. Remove them."
        ) from None
    except (LookupError, ValueError):
        raise refusal(1, "The encoding that the file declares cannot be read. Save it as UTF-8.") from None
    return builder.open[0].one(root)

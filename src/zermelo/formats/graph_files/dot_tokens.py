"""DOT text as tokens."""

import re
from collections.abc import Iterator

from zermelo.model import errors
from zermelo.model.errors import ZermeloError
from zermelo.model.text import printable

# A token's kind is one of these, a keyword in lower case, or the punctuation itself.
WORD, STRING, END = "word", "string", "end"
FIGURE = "figure"  # 1e3, +3, 1/4 or 25%: plain enough as a value, but not one name to Graphviz

Token = tuple[str, str, int]  # the kind, the text and the line

_KEYWORDS = frozenset(("strict", "graph", "digraph", "subgraph", "node", "edge"))
# To Graphviz all beyond ASCII is a letter. We leave out curly quotes and the arrow, which a word
# processor puts in, and which would quietly make new nodes.
_LETTER = r"[A-Za-z_\x80-\u201b\u201f-\u2191\u2193-\U0010ffff]"
# A number uses an atomic group: before Python 3.11.5, `*+` goes wrong round a lookahead.
_TOKEN = re.compile(
    rf"""[^\S\n]*+(?:
        (?P<mark>->|--|[][{{}}=;,:]|\+(?![0-9.]))
      | (?P<break>\n)
      | (?P<word>(?!\u2212[0-9.]){_LETTER}(?:{_LETTER}|[0-9])*+)
      | (?P<number>[-+\u2212]?\.?[0-9](?>(?:[0-9.%]|[eE][-+][0-9]|/[0-9]|(?!\s){_LETTER})*))
      | "(?P<string>(?:[^"\\]++|\\.)*+)"
      | (?P<comment>(?://|\#)[^\n]*+|/\*.*?\*/)
      | (?P<html><)
      | (?P<other>/\*|.|\Z)
    )""",
    re.VERBOSE | re.DOTALL,
)
_NAME = re.compile(rf"-?(?:\.[0-9]+|[0-9]+(?:\.[0-9]*)?)|\u2212(?:{_LETTER}|[0-9])*")
_ESCAPE = re.compile(r"\\.", re.DOTALL)
_ESCAPED = {'\\"': '"', "\\\n": ""}  # every other backslash stays
_ANGLE = re.compile("[<>]")
_UNCLOSED = {'"': "a quoted string", "/*": "a comment", "<": "an HTML string"}


def quoted(text: str) -> str:
    """Part of the file, for a message."""
    return printable(errors.quoted(text))


def tokens(text: str, origin: str) -> Iterator[Token]:
    """The last token is END."""
    text = text.replace("\r\n", "\n").replace("\r", "\n")
    line, at = 1, 0
    while match := _TOKEN.match(text, at):
        kind, at = match.lastgroup or "", match.end()
        found = match[kind]
        if kind == "mark":
            yield found, found, line
        elif kind == "word":
            found = found.rstrip()  # of spaces beyond ASCII
            yield (lower if (lower := found.lower()) in _KEYWORDS else WORD), found, line
        elif kind == "number":
            yield (WORD if _NAME.fullmatch(found) else FIGURE), found, line
        elif kind == "string":
            yield STRING, _ESCAPE.sub(_unescaped, found) if "\\" in found else found, line
        elif kind == "html" and (end := _html_end(text, at)):
            found, at = text[at : end - 1], end
            yield STRING, found, line
        elif found in _UNCLOSED:
            raise ZermeloError(f"{origin}:{line}: {_UNCLOSED[found]} starts here and never ends.")
        elif not found:
            break
        elif kind == "other":
            raise ZermeloError(
                f"{origin}:{line}: {quoted(found)} has no meaning here in DOT. Write an arc as "
                "a -> b, and put a name with such characters in straight double quotes."
            )
        line += found.count("\n")
    yield END, "", line


def _unescaped(escape: re.Match[str]) -> str:
    return _ESCAPED.get(escape[0], escape[0])


def _html_end(text: str, start: int) -> int | None:
    depth = 1
    for angle in _ANGLE.finditer(text, start):
        depth += 1 if angle[0] == "<" else -1
        if not depth:
            return angle.end()
    return None

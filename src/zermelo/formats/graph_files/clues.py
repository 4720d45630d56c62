"""What the name of a column or an attribute suggests, and what its contents do."""

import difflib
import math
import re
from contextlib import suppress

from zermelo.formats import reading
from zermelo.graphs.graph import NONE
from zermelo.model.types import CHANCE, FIRST, SECOND


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


# Graphviz's attributes for drawing, then those of editors and of libraries' measures, then ours.
_LAYOUT = _words("""
    area arrowhead arrowsize arrowtail bb bgcolor colorscheme constraint decorate distortion
    fixedsize fontcolor fontname fontsize gradientangle head_lp headclip headport height href image
    labelangle labeldistance labelfloat labelfontcolor labelfontname labelfontsize labelloc
    len lhead lp ltail minlen ordering orientation pencolor penwidth peripheries pin pos
    rects regular samehead sametail sides skew sortv tail_lp tailclip tailport url vertices
    width xlp _draw_ _ldraw_ _hdraw_ _tdraw_ _hldraw_ _tldraw_
    fx fy vx vy radius alpha opacity thickness latitude longitude lat lon viz graphics font
    id key index row line timeset timestamp date year degree indegree
    outdegree in_degree out_degree eccentricity pagerank pageranks authority hub modularity_class
    componentnumber strongcompnum clustering betweenness closeness depth ply
    best best_move
""")
_LAYOUT_PATTERN = re.compile(r"unnamed: 0|.*centrality|.* (?:in|out)?degree")
# These are mostly for drawing too, but people use the words for other things.
MEASURES = _words("""
    x y z r g b size length margin rank layer level style position subset distance
    terminal leaf end is_terminal is_leaf is_end
""")
COLOURS = _words("color colour fillcolor fill")
# These hold a player or a number only now and then, so their contents must say more.
CAPTIONS = COLOURS | _words("""
    label xlabel headlabel taillabel tooltip comment comments note notes remark remarks description
    title name text shape weight group cluster community class category phase stage tag bipartite
""")
MOVE_NAMES = _words("label headlabel taillabel action choice option take")

_SYNONYMS = {
    "player": _words("""
        player players owner owners turn turns mover side who whose agent actor team controller
        tomove ismax ismin maximizer minimizer maximiser minimiser maximizing minimizing spieler
        joueur jugador
    """),
    "payoff": _words("""
        payoff payoffs payout pay utility utilities util reward rewards value values val score
        scores points pts result results outcome winner gain profit prize eval evaluation heuristic
        auszahlung wert valeur valor
    """),
    "probability": _words("probability probabilities prob probs proba pr chance odds likelihood"),
    "start": _words("start root initial init begin"),
}

_TRUE = _words("true yes y x 1 1.0")
_SIDES = {
    FIRST: r"first|1st|max|maxi(?:mi[sz](?:er|ing))?|(?:p|player ?)(?:1|one|i)",
    SECOND: r"second|2nd|min|mini(?:mi[sz](?:er|ing))?|(?:p|player ?)(?:2|two|ii)",
    CHANCE: r"chance|nature|random|dice",
}
_ANY_SIDE = "|".join(f"({words})" for words in _SIDES.values())
# On its own, or after a name in a caption: max, b (max), b: max to move.
_SIDE = re.compile(rf"(?:.+(?: \(|: |\n|\\n))?(?:{_ANY_SIDE})(?: player| node| to move)?\)?")
_DRAWN_SIDES = {
    **dict.fromkeys(("red", "white", "#ff0000", "#ffffff", "triangle"), FIRST),
    **dict.fromkeys(("black", "#000000", "invtriangle"), SECOND),
}
_RESULT = re.compile(
    r"(?:\w+[ _]){0,2}(?:wins?|won|loss|loses?|lost|(?P<draw>draw|drawn|tie))!?"
    r"|1-0|0-1|(?P<half>1/2-1/2|½-½)"
)
_IN_RESULTS = ("win", "won", "los", "draw", "tie", "1-0", "0-1", "2-1/2", "½")
BRIEF_RESULTS = _words("w l d true false yes no x o inf +inf -inf checkmate mate stalemate")
# A number as a caption shows it: 3, $3, u = 3, pays 3, 3 points, (3, -3), b (3), heads 50%, or on a
# line below a name.
_SHOWN = re.compile(
    r"(?:.*(?:\n|\\n|\|))?"
    r"(?:[\w()]+ ?[=:] ?|(?:pays|payoff|score|value|utility|worth) |\w+ (?=\([^,]*\)|.*[%/]))?"
    r"[(\[]?[$€£]?(?P<number>[-+\u2212]?[\d.][\d./e+-]*(?:,\d+)? ?%?)"
    r"(?:[,;] ?[-+\u2212]?[\d./]+)?[)\]}]?(?: ?(?:points?|pts|eur|usd|gbp|[$€£]))?",
    re.DOTALL,
)
_TAG = re.compile(r"</?[a-z][^<>]*>")  # in one of Graphviz's HTML labels
_LONGEST = 200  # longer text is prose


def is_missing(value: object) -> bool:
    """Empty, or what R, pandas or a spreadsheet writes for that."""
    return value is None or str(value).strip() in reading.MISSING


def is_layout(name: str) -> bool:
    """A name such as viz.size is that of an attribute inside another."""
    return bool(_LAYOUT_PATTERN.fullmatch(name)) or not _LAYOUT.isdisjoint(name.split("."))


def means(name: str, role: str) -> bool:
    """Whether the name is another word for the role, or a typo for it."""
    return name in _SYNONYMS[role] or misspells(name, role)


def suggests(name: str, role: str) -> bool:
    """Whether the name, or any word in it, means the role."""
    words = _parts(name)
    return any(means(word, role) for word in (*words, "".join(words)))


def misspells(name: str, role: str) -> bool:
    if name[:1] != role[0] or (name != role and role in _parts(name)):
        return False
    return bool(difflib.get_close_matches(name, [role], 1, 0.8))


def _parts(name: str) -> list[str]:
    return re.findall(r"[^\W\d_]+", name[:_LONGEST])


def plain(value: object) -> str:
    text = str(value).lower()
    return (_TAG.sub("", text.replace("<br/>", "\n")) if "<" in text else text).strip()[:_LONGEST]


def is_true(value: object) -> bool:
    return plain(value) in _TRUE


def side(value: object) -> int:
    """The player that a word names, or NONE."""
    match = _SIDE.fullmatch(plain(value))
    return match.lastindex - 1 if match and match.lastindex else NONE


def any_side(value: object) -> int:
    """Or else the one that a colour or a shape usually stands for."""
    return _DRAWN_SIDES.get(plain(value), side(value))


def is_result(value: object) -> bool:
    """Such as "win", "draw" or "X wins"."""
    return bool(_RESULT.fullmatch(plain(value)))


def results_among(names: list[str]) -> list[str]:
    whole = " ".join(names).lower()
    return [*filter(is_result, names)] if any(part in whole for part in _IN_RESULTS) else []


def is_draw(value: object) -> bool:
    return bool((match := _RESULT.fullmatch(plain(value))) and match.lastgroup)


def number(value: object) -> float:
    """Roughly the number that it shows, or NaN."""
    if match := _SHOWN.fullmatch(plain(value)):
        with suppress(ValueError):
            return float(match["number"])
        with suppress(ValueError, OverflowError):
            return float(reading.number(match["number"].replace(",", ".")))
    return math.nan

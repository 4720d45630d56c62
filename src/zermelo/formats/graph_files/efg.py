"""Gambit's extensive-form files: a header, then the nodes of a tree, depth first."""

import re
from collections import Counter
from fractions import Fraction
from pathlib import Path
from typing import NamedTuple

from zermelo.formats.graph_files.legend import NO_LEGEND, Legend
from zermelo.formats.reading import number, read_text
from zermelo.graphs.builder import GraphBuilder
from zermelo.graphs.graph import Graph
from zermelo.model.errors import ZermeloError, fault, quoted
from zermelo.model.types import CHANCE, FIRST, Payoff
from zermelo.runtime.work import Work

MAX_SUM_DIGITS = 2000

_TOO_LONG = 10**MAX_SUM_DIGITS
_TOKEN = re.compile(r'"[^"\\]*(?:\\.[^"\\]*)*"|[{}"]|[^\s,{}"]+', re.DOTALL)
_ESCAPE = re.compile(r'\\(["\\])')
_WHOLE = re.compile(r"[0-9]{1,18}")

_Payoffs = tuple[Payoff, Payoff]
_Actions = list[tuple[str, Payoff | None]]  # each with its probability, if chance moves


class _Node(NamedTuple):
    label: str
    line: int
    owner: int
    information_set: int
    actions: _Actions  # none at an end
    outcome: _Payoffs


def read(path: Path, work: Work, legend: Legend = NO_LEGEND) -> Graph:
    legend.refuse_any("A Gambit file")
    work.begin("reading")
    origin, nodes = str(path), []
    parser = _Parser(read_text(path), origin)
    parser.header()
    missing = 1
    while missing:
        nodes.append(parser.node())
        missing += len(nodes[-1].actions) - 1
        work.advance(1)
    parser.end()
    names = _distinct([nodes[0].label or "root", *(node.label for node in nodes[1:])])
    _check_nothing_is_hidden(nodes, names, origin)
    return _built(nodes, names, origin, work)


def _distinct(labels: list[str]) -> list[str]:
    """A label that is empty or repeated gets its place, counted from 1: `#4`, `2 left #7`."""
    counts = Counter(labels)
    names = []
    for place, name in enumerate(labels, 1):
        if not name or counts[name] > 1:
            name = f"{name} #{place}".lstrip()
            while name in counts:
                name += "'"
        names.append(name)
    return names


def _check_nothing_is_hidden(nodes: list[_Node], names: list[str], origin: str) -> None:
    first: dict[tuple[int, int], int] = {}
    for index, node in enumerate(nodes):
        if node.information_set < 0 or node.owner == CHANCE:
            continue
        if (other := first.setdefault((node.owner, node.information_set), index)) != index:
            raise fault(
                origin,
                node.line,
                f"the game has hidden information: player {node.owner + 1} cannot tell "
                f"{quoted(names[index])} from {quoted(names[other])} on line {nodes[other].line}. "
                "Only games of perfect information can be solved.",
            )


def _built(nodes: list[_Node], names: list[str], origin: str, work: Work) -> Graph:
    builder = GraphBuilder(origin)
    # The arcs that still need a target, each with what was paid on the way to it.
    pending: list[tuple[int, str, Payoff | None, _Payoffs]] = [(-1, "", None, (0, 0))]
    first_end: tuple[Payoff, int] | None = None
    for node, name in zip(nodes, names):
        parent, move, probability, before = pending.pop()
        index = builder.node(name, node.line)
        builder.owner(index, node.owner, node.line)
        if index:
            builder.arc(parent, index, nodes[parent].line, move, probability)
        try:
            paid = _sum(before[0], node.outcome[0]), _sum(before[1], node.outcome[1])
            total = 0 if node.actions else _sum(*paid)
        except OverflowError:
            problem = f"has payoffs whose sum passes the limit of {MAX_SUM_DIGITS:,} digits."
            raise fault(origin, node.line, f"{quoted(name)} {problem}") from None
        moves = _distinct([action for action, _ in node.actions])
        pending += [(index, m, p, paid) for m, (_, p) in zip(moves, node.actions)][::-1]
        if not node.actions:
            builder.payoff(index, paid[0], node.line)
            constant, other = first_end = first_end or (total, index)
            if total != constant:
                raise fault(
                    origin,
                    node.line,
                    f"the game is not constant-sum: the payoffs add up to {total} at "
                    f"{quoted(name)}, but to {constant} at {quoted(names[other])} on line "
                    f"{nodes[other].line}. What one player gains, the other must lose.",
                )
        work.advance()
    return builder.finish()


def _sum(a: Payoff, b: Payoff) -> Payoff:
    """Exact, as a sum of Decimals would not be."""
    if not a or not b:
        return a or b
    total = Fraction(a) + Fraction(b)
    if max(abs(total.numerator), total.denominator) >= _TOO_LONG:
        raise OverflowError
    return total.numerator if total.denominator == 1 else total


class _Parser:
    def __init__(self, text: str, origin: str) -> None:
        self._text, self._origin = text, origin
        self._tokens = _TOKEN.finditer(text)
        self._token, self._offset, self._line = "", 0, 1
        self._sets: dict[tuple[int, int], _Actions] = {}
        self._outcomes: dict[int, _Payoffs] = {0: (0, 0)}
        self._take()

    def header(self) -> None:
        if not self._token:
            raise fault(self._origin, 0, "it is empty, so there is no game.")
        for words in (("efg",), ("2",), ("r", "d")):
            self._word(words, "the header EFG 2 R")
        self._string("the game's title, in quotes")
        line, players = self._line, 0
        self._word(("{",), "{ and the players' names")
        while not self._skip("}"):
            self._string("a player's name in quotes, or }")
            players += 1
        if players != 2:
            raise fault(self._origin, line, f"the game must have two players, not {players}.")
        self._skip_string()  # the comment

    def node(self) -> _Node:
        line = self._line
        kind = self._word(("p", "c", "t"), "a node, which starts with p, c or t")
        label = self._string("the node's name, in quotes").strip()
        if kind == "t":
            return _Node(label, line, FIRST, -1, [], self._outcome(line))
        owner = CHANCE if kind == "c" else int(self._word(("1", "2"), "the player, 1 or 2")) - 1
        information_set = self._whole("the information set's number")
        actions = self._actions(owner, information_set, line)
        return _Node(label, line, owner, information_set, actions, self._outcome(line))

    def end(self) -> None:
        if self._token:
            raise self._unexpected("the end of the file, as the tree is complete")

    def _actions(self, owner: int, information_set: int, line: int) -> _Actions:
        self._skip_string()
        key, actions = (owner, information_set), _Actions()
        if self._skip("{"):
            while not self._skip("}"):
                name = self._string("an action's name in quotes, or }").strip()
                actions.append((name, self._number("probability") if owner == CHANCE else None))
        known = self._sets.setdefault(key, actions)
        if not known:
            raise fault(self._origin, line, "this node has no actions. List them, or make it a t.")
        if actions and actions != known and owner == CHANCE:
            problem = f"chance's information set {information_set} had other actions before."
            raise fault(self._origin, line, f"{problem} Give this one a new number.")
        return actions or known

    def _outcome(self, line: int) -> _Payoffs:
        outcome = self._whole("the outcome's number")
        self._skip_string()
        if self._skip("{"):
            payoffs = self._number("payoff"), self._number("payoff")
            self._word(("}",), "} after the two payoffs")
            if self._outcomes.setdefault(outcome, payoffs) != payoffs:
                cause = "had other payoffs before" if outcome else "means that nothing is paid"
                raise fault(self._origin, line, f"outcome {outcome} {cause}. Use a new number.")
        if outcome not in self._outcomes:
            problem = f"outcome {outcome} has no payoffs. Give them where it first appears."
            raise fault(self._origin, line, problem)
        return self._outcomes[outcome]

    def _take(self) -> str:
        taken, self._token = self._token, ""
        if match := next(self._tokens, None):
            self._line += self._text.count("\n", self._offset, match.start())
            self._token, self._offset = match[0], match.start()
            if self._token == '"':
                raise fault(self._origin, self._line, "a quotation mark is never closed.")
        return taken

    def _skip(self, mark: str) -> bool:
        return self._token == mark and bool(self._take())

    def _skip_string(self) -> None:
        if self._token.startswith('"'):
            self._take()

    def _string(self, what: str) -> str:
        if not self._token.startswith('"'):
            raise self._unexpected(what)
        return _ESCAPE.sub(r"\1", self._take()[1:-1])

    def _word(self, words: tuple[str, ...], what: str) -> str:
        if self._token.lower() not in words:
            raise self._unexpected(what)
        return self._take().lower()

    def _whole(self, what: str) -> int:
        if not _WHOLE.fullmatch(self._token):
            raise self._unexpected(what)
        return int(self._take())

    def _number(self, what: str) -> Payoff:
        if self._token in ("", "}"):
            raise self._unexpected(f"a {what}")
        try:
            value = number(self._token)
        except ValueError as error:
            problem = f"the {what} {quoted(self._token)} {error}."
            raise fault(self._origin, self._line, problem) from None
        self._take()
        return value

    def _unexpected(self, what: str) -> ZermeloError:
        found = "found " + quoted(self._token.strip('"')) if self._token else "the file ends"
        return fault(self._origin, self._line, f"expected {what}, but {found}.")

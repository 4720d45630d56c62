"""What a DOT file means as a game."""

import re
from collections.abc import Callable, Container, Iterable
from functools import cache
from pathlib import Path
from typing import TypeVar

from zermelo.formats import reading
from zermelo.formats.graph_files.clues import is_missing
from zermelo.formats.graph_files.dot_syntax import Arc, Node, Setting, parse
from zermelo.formats.graph_files.dot_tokens import quoted
from zermelo.formats.graph_files.extras import Extras, is_wanted
from zermelo.formats.graph_files.finishing import finish
from zermelo.formats.graph_files.legend import NO_LEGEND, Legend
from zermelo.graphs.builder import GraphBuilder
from zermelo.graphs.graph import Graph
from zermelo.model.errors import ZermeloError, fault
from zermelo.model.types import FIRST, SECOND
from zermelo.runtime.work import Work

T = TypeVar("T")

_PLACES = {"player": "a node", "payoff": "a node", "probability": "an arc", "start": "the graph"}
_OF_NODES, _OF_ARCS = {"player", "payoff", "color"}, {"probability", "move", "dir", "color"}
_WORDS = {*_PLACES, *_OF_NODES, *_OF_ARCS, "label", "swaps"}
_SEED = re.compile(r"(?:regular|self|random)?\d*")
_COLOURS = {
    **dict.fromkeys(("red", "#ff0000", "#ff0000ff", "#f00"), FIRST),
    **dict.fromkeys(("black", "#000000", "#000000ff", "#000"), SECOND),
}


def read(path: Path, work: Work, legend: Legend = NO_LEGEND) -> Graph:
    return _Meaning(path, work, legend).graph()


class _Meaning:
    def __init__(self, path: Path, work: Work, legend: Legend) -> None:
        self._origin, self._legend = str(path), legend
        self._builder, self._extras = GraphBuilder(self._origin), Extras(legend)
        self._list_for = cache(self._extras.list_for)
        digraph = parse(reading.read_text(path), self._origin, cache(self._wants), work.advance)
        self._nodes, self._arcs, self._settings = digraph
        self._number, self._player = cache(reading.number), cache(legend.player)

    def graph(self) -> Graph:
        builder = self._builder
        by_colour = "player" not in self._legend.names
        read = _OF_NODES if by_colour else _OF_NODES - {"color"}
        players = [_stated(node, "player") for node in self._nodes]
        for node, stated in zip(self._nodes, players):
            place = builder.node(node.name, node.line)
            self._check_places(settings := [*node.defaults.values(), *node.settings], "a node")
            self._keep_extras({s.name: s for s in settings}.values(), read, place, False)
            for player in stated:
                builder.owner(place, self._value(node, player, self._player), player.line)
            for payoff in _stated(node, "payoff"):
                builder.payoff(place, self._value(node, payoff, self._number), payoff.line)
        if by_colour:
            self._read_colours(players)
        for place, arc in enumerate(self._arcs):
            self._read_arc(place, arc)
        self._check_places(self._settings, "the graph")
        if self._legend.start is None:
            self._read_start()
        draft, settings = builder.draft(), [s for s in self._settings if s.name != "start"]
        return finish(draft, self._extras.all(draft), self._legend, settings)

    def _wants(self, name: str) -> bool:
        if name == "label" or (name in _WORDS and name not in self._legend.ignored):
            return True
        return is_wanted(reading.heading(name), self._legend)

    def _keep_extras(
        self, settings: Iterable[Setting], read: Container[str], place: int, of_arc: bool
    ) -> None:
        for name, value, line in settings:
            if name not in read and (kept := self._list_for(name, of_arc)) is not None:
                kept += place, line, value

    def _read_colours(self, players: list[list[Setting]]) -> None:
        """Red and black stand for players, unless they could as well be decoration."""
        nodes = self._nodes
        colours = {n: _colours(node) for n, node in enumerate(nodes) if not players[n]}
        movers = sorted({arc.source for arc in self._arcs}.intersection(colours))
        if not any(players):
            if not any(colours[n] for n in movers):
                return
            if bare := [nodes[n] for n in movers if not colours[n]]:
                example = next(nodes[n].name for n in movers if colours[n])
                raise self._fault(
                    bare[0].line,
                    f"{quoted(bare[0].name)} has moves but no player, while the color of "
                    f"{quoted(example)} stands for one. If black is the second player, put "
                    "node [color=black] at the top. If the players alternate, use other colors.",
                )
            owners = {_owner(colour) for own in colours.values() for colour in own}
            if owners == {SECOND} and all(colours[n] != _own(nodes[n], "color") for n in movers):
                raise self._fault(
                    colours[movers[0]][0].line,
                    "every node is black by default, which may be decoration. If the second "
                    "player makes every move, write player=second. If not, take the color away.",
                )
        for place, own in colours.items():
            for colour in own:
                self._builder.owner(place, _owner(colour), colour.line)

    def _read_arc(self, place: int, arc: Arc) -> None:
        source, target, line, settings = arc
        label = probability = None
        if settings:
            given = {name: s for name, s in settings.items() if not is_missing(s.value)}
            self._check_places(given.values(), "an arc")
            if "swaps" in given:
                raise self._fault(
                    line,
                    "this arc swaps the sides: the file was exported with a symmetry, and cannot "
                    "be read back. Export it again with --no-symmetry.",
                )
            if "dir" in given and given["dir"].value.strip().lower() in ("back", "both"):
                raise self._fault(
                    line,
                    "dir draws this arc against the way that it is written, so the move is in "
                    "doubt. Take dir away, and write an arc for each way that a player can move.",
                )
            if move := given.get("move") or given.get("label"):
                label = move.value
            if "probability" in given:
                probability = self._value(self._nodes[source], given["probability"], self._number)
            self._keep_extras(settings.values(), _OF_ARCS, place, True)
        self._builder.arc(source, target, line, label, probability)

    def _read_start(self) -> None:
        starts = [s for s in self._settings if s.name == "start" and s.value]
        for _, name, line in starts:
            if name != starts[0].value:
                both = f"{quoted(starts[0].value)} on line {starts[0].line}, and {quoted(name)}"
                raise self._fault(line, f"there are two starts: {both}. Keep one.")
            if _SEED.fullmatch(name) and any(map(_is_for_springs, self._settings)):
                self._refuse_seed(name, line)
                continue
            if name not in self._builder:
                raise self._fault(line, f"the start is {quoted(name)}, but no node has that name.")
            self._builder.start = self._builder.node(name)

    def _refuse_seed(self, name: str, line: int) -> None:
        """If it names no node it is only a seed, and if it names the first it changes nothing."""
        if name in self._builder and self._builder.node(name):
            raise self._fault(
                line,
                f"start={name} may name the start, or be Graphviz's seed for the layout. If it is "
                f"the start, {self._legend.advise(start=name)}. If it is a seed, "
                f"{self._legend.advise(ignore='start')}.",
            )

    def _check_places(self, settings: Iterable[Setting], place: str) -> None:
        """To pass over a payoff on an arc would be to solve some other game."""
        for name, value, line in settings:
            if _PLACES.get(name, place) != place and not is_missing(value):
                raise self._fault(line, f"{name} is set on {place}. Set it on {_PLACES[name]}.")

    def _value(self, node: Node, setting: Setting, convert: Callable[[str], T]) -> T:
        try:
            return convert(setting.value)
        except ValueError as error:
            what = f"the {setting.name} {quoted(setting.value)}"
            raise self._fault(
                setting.line, f"{quoted(node.name)} has {what}, which {error}."
            ) from None

    def _fault(self, line: int, problem: str) -> ZermeloError:
        return fault(self._origin, line, problem)


def _is_for_springs(setting: Setting) -> bool:
    """Whether it shows that the file is laid out by an engine that takes a seed."""
    if setting.name == "layout":
        return setting.value.strip().lower() in ("neato", "fdp", "sfdp")
    return setting.name in ("overlap", "mode", "model", "k", "epsilon", "maxiter", "sep")


def _own(node: Node, name: str) -> list[Setting]:
    return [setting for setting in node.settings if setting.name == name]


def _stated(node: Node, name: str) -> list[Setting]:
    """The node's own settings, or else its default. An empty value undoes what came before."""
    stated: list[Setting] = []
    for setting in _own(node, name) or ([node.defaults[name]] if name in node.defaults else []):
        if is_missing(setting.value):
            stated.clear()
        else:
            stated.append(setting)
    return stated


def _colours(node: Node) -> list[Setting]:
    return [colour for colour in _stated(node, "color") if colour.value.strip().lower() in _COLOURS]


def _owner(colour: Setting) -> int:
    return _COLOURS[colour.value.strip().lower()]

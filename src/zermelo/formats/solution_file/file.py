"""Saving a solution, and opening it again."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, BinaryIO

from zermelo.formats import variants
from zermelo.formats.parameters import construct
from zermelo.formats.solution_file import codecs, graphs, proofs, tables
from zermelo.formats.solution_file.container import Reader, Writer
from zermelo.formats.solution_file.identity import Identity
from zermelo.games import BUILT_IN
from zermelo.graphs.game import GraphGame
from zermelo.keys.codec import Codec
from zermelo.model.errors import ZermeloError
from zermelo.model.game import Game
from zermelo.model.rules import GAME_START, Rules
from zermelo.model.variants.base import base_of
from zermelo.runtime.work import Work
from zermelo.store.proof import Proof
from zermelo.store.solved import Solved
from zermelo.store.trust import methods_behind

_OPENSPIEL_CLASSES = ("OpenSpielGame", "OpenSpielChanceGame", "OpenSpielPig")


def write_solution(file: BinaryIO, solved: Solved, identity: Identity, work: Work) -> None:
    writer, directory = _begin(file, solved.rules, solved.table.codec, identity, work)
    directory |= {"engine": solved.engine, "fractions": solved.fractions}
    directory |= {"trusted": list(solved.trusted)}
    writer.finish(directory | {"table": tables.write_table(writer, solved.table, work)})


def write_proof(file: BinaryIO, proof: Proof, identity: Identity, work: Work) -> None:
    writer, directory = _begin(file, proof.rules, proof.codec, identity, work)
    writer.finish(directory | {"proof": proofs.write_strategies(writer, proof, work)})


def _begin(
    file: BinaryIO, rules: Rules, codec: Codec, identity: Identity, work: Work
) -> tuple[Writer, dict[str, Any]]:
    directory = {"game": identity.entry, "symmetry": rules.symmetric, "start": _start_text(rules)}
    writer = Writer(file)
    if isinstance(game := base_of(rules.game), GraphGame):
        directory["graph"] = graphs.write_graph(writer, game.graph, work)
    return writer, directory | {"codec": codecs.write_codec(writer, codec, rules, work)}


class SolutionFile:
    """Opening one runs nothing that it names, built-in games aside."""

    def __init__(self, path: Path, data: bytes | None = None) -> None:
        self.path, self.reader = path, Reader(path, data)
        with self._reading():
            self._game = self.reader.directory["game"]
            self.name = str(self._game["name"])
            self.is_graph = self._game["kind"] == "graph"
            self.arguments: dict[str, str] = dict(self._game.get("parameters", {}))
            self.variants = list(map(str, self._game.get("variants", ())))
            self.fingerprint = str(self._game["fingerprint"])
            self.is_proof = "proof" in self.reader.directory
            self.is_opaque = self._game.get("opaque") is not None

    def parameters(self, given: Sequence[str] = ()) -> list[str]:
        """Its game's parameters and variants, with those given in their place."""
        given, texts = variants.apart(given)
        replaced = {text.partition("=")[0].strip().replace("-", "_") for text in given}
        own = (f"{key}={text}" for key, text in self.arguments.items() if key not in replaced)
        return [*own, *given, *variants.as_words(texts or self.variants)]

    def own_game(self, given: Sequence[str] = ()) -> Game:
        parameters, texts = variants.apart(self.parameters(given))
        return variants.applied(self._plain_game(parameters), texts)

    def _plain_game(self, given: Sequence[str]) -> Game:
        with self._reading():
            if self.is_graph and not given:
                graph = graphs.read_graph(self.reader, self.reader.directory["graph"])
                return GraphGame(graph, self.name)
            if self.is_graph:
                raise ZermeloError(f"{self.path} holds a graph, which takes no parameters.")
            if self.name in _OPENSPIEL_CLASSES:
                raise ZermeloError(
                    f"{self.path} holds a solution of an OpenSpiel game, and needs that game "
                    'too. Give --game "openspiel:NAME(name=value,...)" with the parameters that it '
                    "was solved with, or in Python zermelo.load(path, pyspiel.load_game(...))."
                )
            if self._game["kind"] == "rules":
                raise ZermeloError(
                    f"{self.path} holds a solution of {self.name}, and needs its rules too. Give "
                    f"--game RULES.py, or in Python zermelo.load(path, {self.name}(...))."
                )
            if self.name not in BUILT_IN:
                raise ZermeloError(f"{self.path} needs a newer zermelo, with the game {self.name}.")
            game: Game = construct(BUILT_IN[self.name], self.name, given)
            return game

    def other_rules(self, cause: str = "") -> ZermeloError:
        made_from = " ".join([self.name, *self.parameters()])
        if self.is_graph:
            return ZermeloError(f"{self.path} was made from another graph: {made_from}.")
        return ZermeloError(
            f"{self.path} was made from other rules, or other parameters: {made_from}. "
            f"{cause and cause + ' '}Give the game that it was made from, or solve this one."
        )

    def open(self, game: Game) -> Solved:
        """Its solution, taken on trust as one of this game."""
        directory, (rules, codec) = self.reader.directory, self._rules_and_codec(game)
        with self._reading():
            table = tables.read_table(self.reader, directory["table"], codec, rules)
            trusted = tuple(map(str, directory.get("trusted", methods_behind(table, rules))))
            engine, fractions = directory["engine"], directory["fractions"]
            return Solved(rules, table, engine, None, fractions, trusted)

    def open_proof(self, game: Game) -> Proof:
        """It has yet to be checked."""
        rules, codec = self._rules_and_codec(game)
        if rules.has_chance:
            raise self.other_rules()
        rules = rules.unreduced().without_tables().without_tiers().rooted_at(rules.start)
        with self._reading():
            return proofs.read_strategies(self.reader, self.reader.directory["proof"], rules, codec)

    def _rules_and_codec(self, game: Game) -> tuple[Rules, Codec]:
        directory = self.reader.directory
        if self.is_graph != isinstance(base_of(game), GraphGame):
            raise self.other_rules()
        with self._reading():
            symmetry, text = directory["symmetry"], directory["start"]
        start = GAME_START if text is None else Rules(game).parse(text)
        rules = Rules(game, symmetry, start)
        with self._reading():
            try:
                entry, classes = directory["codec"], codecs.Classes(rules)
                return rules, codecs.read_codec(self.reader, entry, rules, classes)
            except codecs.UnknownClassError:
                raise self.other_rules() from None

    @contextmanager
    def _reading(self) -> Iterator[None]:
        """The sums were right, so only another program can have written what is wrong here."""
        try:
            yield
        except (ArithmeticError, AttributeError, LookupError, TypeError, ValueError) as error:
            raise self.reader.damaged(f"it does not keep to the format ({error!r:.80})") from error


def _start_text(rules: Rules) -> str | None:
    """The position that replaced the start, if one did. The game's own may have changed since."""
    if rules.has_own_start:
        return None
    text = rules.show(rules.start)
    with suppress(ZermeloError):
        if rules.parse(text) == rules.start:
            return text
    if rules.start == Rules(rules.game).start:
        return None
    raise ZermeloError(
        f"The solution cannot be saved: its start is shown as {text!r}, which parse() does not "
        "read as that position."
    )

"""A search's work directory. It holds the entries of the table that were costliest to find.

With those, and the method and the moves in hand, the same questions lead quickly back to where the
search was. Compiled rules keep their keys. Interpreted rules keep each position's text instead.
"""

import math
import time
from collections import defaultdict
from contextlib import suppress
from functools import partial
from pathlib import Path

import numpy as np

from zermelo.formats.files import replacing
from zermelo.formats.solution_file import codecs, series
from zermelo.formats.solution_file.container import Reader, Writer
from zermelo.formats.solution_file.identity import Identity
from zermelo.keys.codec import Codec
from zermelo.keys.layout import Layout
from zermelo.model.errors import ZermeloError
from zermelo.model.guided import GuidedRules
from zermelo.model.types import Position
from zermelo.runtime.jit import Array
from zermelo.runtime.work import Work
from zermelo.searchers.table.methods import METHODS, Method
from zermelo.searchers.table.team import Team
from zermelo.searchers.table.walker import Commons
from zermelo.steppers.mapping import rekeying
from zermelo.steppers.scanning import OpenNumbering

_MOST_TEXTS = 1 << 15
_LEAST_SECONDS, _TIMES_AS_LONG = 20.0, 20  # between two saves; compared with one save


class Checkpoints:
    def __init__(self, folder: Path, identity: Identity, rules: GuidedRules, work: Work) -> None:
        if identity.opaque:
            raise ZermeloError(
                f"A search of {rules.name} cannot be resumed, since its rules read "
                f"{identity.opaque}, which may change. Read that in __init__."
            )
        self._rules, self._work, self._fingerprint = rules, work, identity.fingerprint
        try:
            folder.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise ZermeloError(
                f"Cannot make the work directory {folder}: {error.strerror}."
            ) from None
        relies_on = "".join("01"[one] for one in (rules.symmetric, rules.prunes, rules.bounded))
        self._keys, self._texts = (folder / f"search-{relies_on}-{x}" for x in ("keys", "texts"))
        for path in filter(Path.exists, (self._keys, self._texts)):
            if Reader(path).directory["fingerprint"] != self._fingerprint:
                raise ZermeloError(
                    f"{folder} holds a search of other rules, or other parameters. Give another "
                    "directory, or delete that one."
                )
        self.layout = self._layout(Reader(self._keys)) if self._keys.exists() else None
        self._filled: Commons | None = None
        self._unmet: dict[str, list[list[int]]] = {}  # stored entries, by their position's text
        self._began, self.earlier_seconds = time.monotonic(), 0.0
        self._due = self._began + _LEAST_SECONDS

    def fill(self, team: Team, root: Position) -> None:
        """Before a round, in case the table is new."""
        if (commons := team.commons) is self._filled:
            return
        self._filled, self._unmet, codec = commons, defaultdict(list), commons.scanner.codec
        if not (path := self._keys if isinstance(codec, Layout) else self._texts).exists():
            return
        directory = (reader := Reader(path)).directory
        commons.scale.meet(list(map(series.text_number, directory["payoffs"])), directory["floats"])
        self.earlier_seconds = directory["seconds"]
        columns = [series.StoredArray(reader, column)[:] for column in directory["columns"]]
        keys, entries = np.column_stack(columns[:-2]), np.column_stack(columns[-2:])
        if isinstance(codec, Layout):
            if (old := self._layout(reader)) != codec:
                keys = rekeying(old, codec, self._rules, self._work)(keys)
            commons.table.take(np.column_stack([keys, entries]).view(np.int64))
            if (method := Method(*directory["method"])) in METHODS and self._rules.may_count:
                team.adopt(method, root, directory["seconds"])
        elif isinstance(codec, OpenNumbering):
            texts = series.read_list(reader, directory["texts"])
            for text, entry in zip(texts, entries.view(np.int64).tolist()):
                self._unmet[text].append(entry)
            codec.on_new = partial(self._meet, commons)
            for key, position in enumerate(codec.positions):
                self._meet(commons, position, key)

    def save_if_due(self, team: Team, is_last: bool = False) -> None:
        """Between rounds."""
        if team.commons is self._filled and (is_last or time.monotonic() > self._due):
            began = time.monotonic()
            self._save(team)
            now = time.monotonic()
            self._due = now + max(_LEAST_SECONDS, _TIMES_AS_LONG * (now - began))

    def _layout(self, reader: Reader) -> Layout:
        return Layout(codecs.entry_shape(reader.directory["shape"], codecs.Classes(self._rules)))

    def _text(self, position: Position) -> str:
        """Empty unless it surely tells the position from every other."""
        with suppress(ZermeloError):
            if not (text := codecs.spelling(position, self._rules)).startswith("="):
                return text
        return ""

    def _meet(self, commons: Commons, position: Position, key: int) -> None:
        if self._unmet and (entries := self._unmet.pop(self._text(position), None)):
            commons.table.take(np.array([[key, *entry] for entry in entries]))

    def _save(self, team: Team) -> None:
        commons, codec, work = team.commons, team.commons.scanner.codec, self._work
        most = math.inf if isinstance(codec, Layout) else _MOST_TEXTS
        rows = team.findings(most)
        with replacing(self._keys if isinstance(codec, Layout) else self._texts) as file:
            writer = Writer(file)
            if isinstance(codec, Layout):
                naming = {"shape": codecs.shape_entry(codec.shape)}
            else:
                rows, texts = self._with_texts(rows, codec)
                naming = {"texts": series.write_list(writer, texts, work)}
            columns = [series.write_array(writer, one, work) for one in rows.view(np.uint64).T]
            writer.finish(
                {
                    "fingerprint": self._fingerprint,
                    "payoffs": list(map(series.number_text, commons.scale.met())),
                    "floats": commons.scale.flags,
                    "method": commons.method,
                    "seconds": self.earlier_seconds + time.monotonic() - self._began,
                    "columns": columns,
                    **naming,
                }
            )

    def _with_texts(self, rows: Array, codec: Codec) -> tuple[Array, list[str]]:
        found = [(self._text(codec.position(key)), entry) for key, *entry in rows.tolist()]
        if not all(text for text, _ in found):
            self._work.note = (
                f"The work directory cannot keep positions of {self._rules.name}, since only their "
                "own code can compare them. Use tuples, or a frozen dataclass."
            )
        found += [(text, entry) for text, entries in self._unmet.items() for entry in entries]
        kept = [(text, [0, *entry]) for text, entry in found if text][: 4 * _MOST_TEXTS]
        return np.array([row for _, row in kept], np.int64).reshape(-1, 3), [t for t, _ in kept]

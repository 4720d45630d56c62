"""A search's work directory. It holds the entries of the table that were costliest to find.

With those, the same questions lead quickly back to where the search was.
"""

import time
from pathlib import Path

import numpy as np

from zermelo.formats.files import replacing
from zermelo.formats.solution_file import codecs, series
from zermelo.formats.solution_file.container import Reader, Writer
from zermelo.formats.solution_file.identity import Identity
from zermelo.keys.layout import Layout
from zermelo.model.errors import ZermeloError
from zermelo.model.guided import GuidedRules
from zermelo.runtime.work import Work
from zermelo.searchers.table.walker import Commons
from zermelo.steppers.mapping import rekeying

_MOST_ENTRIES = 1 << 22
_LEAST_SECONDS, _TIMES_AS_LONG = 20.0, 20  # between two saves; compared with one save


class Checkpoints:
    def __init__(self, folder: Path, identity: Identity, rules: GuidedRules, work: Work) -> None:
        if identity.opaque:
            raise ZermeloError(
                f"A search of {rules.name} cannot be resumed, since its rules read "
                f"{identity.opaque}, which may change. Read that in __init__."
            )
        relies_on = [rules.symmetric, rules.prunes, rules.bounded]
        try:
            folder.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise ZermeloError(
                f"Cannot make the work directory {folder}: {error.strerror}."
            ) from None
        self._path = folder / f"search-{''.join('01'[one] for one in relies_on)}"
        self._rules, self._work, self._fingerprint = rules, work, identity.fingerprint
        self._filled: Commons | None = None
        self._due, self.layout = time.monotonic() + _LEAST_SECONDS, None
        if self._path.exists():
            reader = Reader(self._path)
            if reader.directory["fingerprint"] != self._fingerprint:
                raise ZermeloError(
                    f"{folder} holds a search of other rules, or other parameters. Give another "
                    "directory, or delete that one."
                )
            self.layout = self._layout(reader)

    def tend(self, commons: Commons, is_last: bool = False) -> None:
        """Between rounds: fill a new table, or save one that is due."""
        if not isinstance(layout := commons.scanner.codec, Layout):
            return
        if commons is not self._filled:
            self._filled = commons
            if self._path.exists():
                self._fill(commons, layout)
        elif is_last or (time.monotonic() > self._due):
            began = time.monotonic()
            self._save(commons, layout)
            self._due = (now := time.monotonic()) + max(
                _LEAST_SECONDS, _TIMES_AS_LONG * (now - began)
            )

    def _layout(self, reader: Reader) -> Layout:
        return Layout(codecs.entry_shape(reader.directory["shape"], codecs.Classes(self._rules)))

    def _save(self, commons: Commons, layout: Layout) -> None:
        rows = commons.table.costliest(min(_MOST_ENTRIES, self._work.spare() // 256))
        with replacing(self._path) as file:
            writer = Writer(file)
            columns = [
                series.write_array(writer, column, self._work) for column in rows.view(np.uint64).T
            ]
            writer.finish(
                {
                    "fingerprint": self._fingerprint,
                    "shape": codecs.shape_entry(layout.shape),
                    "payoffs": list(map(series.number_text, commons.scale.met())),
                    "floats": commons.scale.met_floats,
                    "columns": columns,
                }
            )

    def _fill(self, commons: Commons, layout: Layout) -> None:
        directory = (reader := Reader(self._path)).directory
        columns = [series.StoredArray(reader, column)[:] for column in directory["columns"]]
        keys = np.column_stack(columns[:-2])
        if (old := self._layout(reader)) != layout:
            keys = rekeying(old, layout, self._rules, self._work)(keys)
        commons.scale.meet(list(map(series.text_number, directory["payoffs"])), directory["floats"])
        commons.table.take(np.column_stack([keys, *columns[-2:]]).view(np.int64))

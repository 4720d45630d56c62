"""Solving a game in a work directory, from the start or from wherever it stopped."""

from collections import Counter
from collections.abc import Callable, Mapping
from contextlib import AbstractContextManager
from pathlib import Path
from typing import Any

from zermelo.disk.folder import claimed
from zermelo.disk.maker import Crew, Maker, Order
from zermelo.disk.schedule import Schedule
from zermelo.disk.shelf import DamagedPieceError, Shelf, Stamp
from zermelo.disk.tasks import digest
from zermelo.formats.solution_file import codecs
from zermelo.keys.codec import NoKeyError
from zermelo.keys.dense import DenseCodec
from zermelo.keys.layout import Layout
from zermelo.model.errors import ZermeloError
from zermelo.model.rules import Rules
from zermelo.runtime.work import Work
from zermelo.solvers.driver import Accuracy
from zermelo.steppers.compiled import CompiledStepper
from zermelo.steppers.dense import DenseStepper
from zermelo.store.table import Table

VERSION = 1  # of the pieces. Those of another are made again
_MOST_MENDS = 3


def solve_in_pieces(
    rules: Rules,
    accuracy: Accuracy | None,
    directory: Path,
    stamp: Stamp,
    crew: Callable[[], AbstractContextManager[Crew]],
    work: Work,
) -> tuple[Table, str | None]:
    """The table, and the stepper's note. Raises NotCompiledError."""
    with claimed(directory, stamp, work) as (bare, stored_layout), crew() as hands:
        stepper, mends = _stepper(rules, stored_layout, work), Counter[str]()
        while True:
            layout = stepper.codec if isinstance(stepper.codec, Layout) else None
            shelf = _for_layout(bare, layout)
            order = Order(
                rules.game, rules.symmetric, rules.trust, rules.start, layout, accuracy, shelf
            )
            try:
                return Schedule(Maker(order, stepper, work), hands, work).run(), stepper.note
            except NoKeyError as error:
                assert isinstance(stepper, CompiledStepper)
                stepper.relayout(error.positions)
                work.note = (
                    "A position outgrew its key, so the work began again. limits() saves that."
                )
            except DamagedPieceError as error:
                shelf.discard(error.name)
                mends[error.name] += 1
                if mends[error.name] == _MOST_MENDS:
                    raise ZermeloError(
                        f"{shelf.folder / error.name}.piece is damaged each time that it is made. "
                        "Is the disk sound, and does every worker see the same folder there?"
                    ) from None


def _stepper(rules: Rules, stored_layout: Any, work: Work) -> CompiledStepper | DenseStepper:
    work.begin("compiling")
    work.compile_kernels()
    if rules.dense:
        return DenseStepper(DenseCodec(rules), work)
    if stored_layout is None:
        return CompiledStepper.for_examples(rules, [], work)
    classes: Mapping[str, type] = codecs.Classes(rules)
    return CompiledStepper(rules, Layout(codecs.entry_shape(stored_layout, classes)), work)


def _for_layout(bare: Shelf, layout: Layout | None) -> Shelf:
    """The shelf, with only the pieces whose keys are of this layout."""
    entry = layout and codecs.shape_entry(layout.shape)
    shelf = bare._replace(stamp=bare.stamp._replace(keys=digest(VERSION, entry)))
    for name in shelf.names():
        try:
            shelf.open(name)
        except DamagedPieceError:
            shelf.discard(name)
    if not shelf.has("layout"):
        shelf.note("layout", layout=entry)
    return shelf

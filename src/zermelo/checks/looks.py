"""Do the methods of Presentation work?"""

from zermelo.checks.subject import Subject
from zermelo.model.blame import move_text
from zermelo.model.errors import ZermeloError
from zermelo.model.presenter import Presenter
from zermelo.model.types import Position

_ALWAYS_TRIED, _THEN_ONE_IN = 100, 11  # no value depends on these, so most effort goes elsewhere


def cannot_be_shown(subject: Subject, p: Position) -> str | None:
    place = subject.presented.setdefault(p, len(subject.presented))
    if place >= _ALWAYS_TRIED and place % _THEN_ONE_IN and subject.expand(p).moves:
        return None
    presenter, moves = Presenter(subject.rules), [move for move, _ in subject.expand(p).moves]
    subject.budget.spend(4 + len(moves) / 2)
    try:
        presenter.draw(p)
        presenter.sides()
        presenter.board_record(p, moves)
        spelt = [(presenter.spell(p, move), move_text(move)) for move in moves]
    except ZermeloError as error:
        return str(error)
    labels: dict[str, str] = {}
    for spelling, label in spelt:
        if (other := labels.setdefault(spelling, label)) != label:
            return (
                f"{subject.at('spell', p)} writes both {other} and {label} as {spelling!r:.300}. "
                "Each move needs a spelling of its own."
            )
    return None

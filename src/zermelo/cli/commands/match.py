"""`zermelo match`."""

from typing import Annotated

import typer

from zermelo.cli import output
from zermelo.cli.options import Json, option
from zermelo.cli.targets import spare_inputs


def match(
    games: Annotated[int | None, option("--games", "N", "The number of games.")] = None,
    white: Annotated[
        str | None,
        option("--white", "W,D,L", "The champion's chances to win, draw and lose with White."),
    ] = None,
    black: Annotated[str | None, option("--black", "W,D,L", "The same with Black.")] = None,
    first: Annotated[
        str | None, option("--first", "COLOUR", "The champion's colour in game 1: white or black.")
    ] = None,
    order: Annotated[
        str | None, option("--order", "WBBW", "The champion's colours, repeated as needed.")
    ] = None,
    score: Annotated[
        str | None, option("--score", "A-B", "The champion's and the challenger's points so far.")
    ] = None,
    first_to: Annotated[
        int | None, option("--first-to", "K", "Play until one has K wins. --score counts wins.")
    ] = None,
    drawn: Annotated[
        int | None, option("--drawn", "N", "With --first-to, the games drawn so far.")
    ] = None,
    elo: Annotated[
        str | None, option("--elo", "A,B", "The champion's and the challenger's ratings.")
    ] = None,
    draw_rate: Annotated[
        str | None, option("--draw-rate", "P", "With --elo, how often these two draw.")
    ] = None,
    advantage: Annotated[
        str | None, option("--advantage", "ELO", "With --elo, White's edge. By default, 32.8.")
    ] = None,
    pgn: Annotated[str | None, option("--pgn", "FILE", "The games played so far.")] = None,
    player: Annotated[
        str | None, option("--player", "NAME", "The champion in the PGN file: part of the name.")
    ] = None,
    opponent: Annotated[
        str | None, option("--opponent", "NAME", "The challenger, if the file has several.")
    ] = None,
    event: Annotated[
        str | None, option("--event", "NAME", "Count only this event's games in the file.")
    ] = None,
    tiebreaks: Annotated[
        list[str] | None,
        option(
            "--tiebreak",
            "STAGE",
            "After a tie: a number of games, sudden-death or armageddon, with any of "
            "white=W,D,L black=W,D,L first=COLOUR. Repeat it for each stage.",
        ),
    ] = None,
    styles: Annotated[
        list[str] | None,
        option(
            "--style",
            "NAME=W,D,L",
            "A style that the champion may choose for a game. Add :W,D,L if it differs with Black. "
            "Name it OURS/THEIRS if both choose. Repeat it for each.",
        ),
    ] = None,
    chooses_first: Annotated[
        str | None,
        option("--chooses-first", "WHO", "champion (the default), challenger, white or black."),
    ] = None,
    distributions: Annotated[
        bool, typer.Option("--distributions", help="Add the final scores and the match's length.")
    ] = False,
    worth: Annotated[
        bool, typer.Option("--worth", help="Add what draw odds and White first are worth.")
    ] = False,
    needed: Annotated[
        str | None,
        option("--needed", "P", "Add the games needed for the better player to win, as in 95%."),
    ] = None,
    exact: Annotated[bool, typer.Option("--exact", help="Give the chances as fractions.")] = False,
    plot: Annotated[
        str | None, option("--plot", "FILE", "Draw the odds, as .png, .svg or .pdf.")
    ] = None,
    json: Json = False,
) -> None:
    """Give the odds of a title match. The champion keeps the title on a tie."""
    terms = {name: value for name, value in locals().items() if name != "json"}
    from zermelo.cli.views import match as view
    from zermelo.tools.matches import odds

    spare_inputs("--plot", plot, {"PGN file": pgn})
    found = odds.match(**terms)
    if json:
        output.json_result(view.record(found))
    else:
        output.result(*view.lines(found))

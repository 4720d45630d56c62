"""`zermelo match`."""

from typing import Annotated, Any

import typer

from zermelo.cli import output
from zermelo.cli.options import Json, spare_inputs


def _option(name: str, metavar: str, text: str) -> Any:
    return typer.Option(name, metavar=metavar, help=text, show_default=False)


def match(
    games: Annotated[int | None, _option("--games", "N", "The number of games.")] = None,
    white: Annotated[
        str | None,
        _option("--white", "W,D,L", "The champion's chances to win, draw and lose with White."),
    ] = None,
    black: Annotated[str | None, _option("--black", "W,D,L", "The same with Black.")] = None,
    first: Annotated[
        str | None, _option("--first", "COLOUR", "The champion's colour in game 1: white or black.")
    ] = None,
    order: Annotated[
        str | None, _option("--order", "WBBW", "The champion's colours, repeated as needed.")
    ] = None,
    score: Annotated[
        str | None, _option("--score", "A-B", "The champion's and the challenger's points so far.")
    ] = None,
    first_to: Annotated[
        int | None, _option("--first-to", "K", "Play until one has K wins. --score counts wins.")
    ] = None,
    drawn: Annotated[
        int | None, _option("--drawn", "N", "With --first-to, the games drawn so far.")
    ] = None,
    elo: Annotated[
        str | None, _option("--elo", "A,B", "The champion's and the challenger's ratings.")
    ] = None,
    draw_rate: Annotated[
        str | None, _option("--draw-rate", "P", "With --elo, how often these two draw.")
    ] = None,
    advantage: Annotated[
        str | None, _option("--advantage", "ELO", "With --elo, White's edge. By default, 32.8.")
    ] = None,
    pgn: Annotated[str | None, _option("--pgn", "FILE", "The games played so far.")] = None,
    player: Annotated[
        str | None, _option("--player", "NAME", "The champion in the PGN file: part of the name.")
    ] = None,
    opponent: Annotated[
        str | None, _option("--opponent", "NAME", "The challenger, if the file has several.")
    ] = None,
    event: Annotated[
        str | None, _option("--event", "NAME", "Count only this event's games in the file.")
    ] = None,
    tiebreaks: Annotated[
        list[str] | None,
        _option(
            "--tiebreak",
            "STAGE",
            "After a tie: a number of games, sudden-death or armageddon, with any of "
            "white=W,D,L black=W,D,L first=COLOUR. Repeat it for each stage.",
        ),
    ] = None,
    styles: Annotated[
        list[str] | None,
        _option(
            "--style",
            "NAME=W,D,L",
            "A style that the champion may choose for a game. Add :W,D,L if it differs with Black. "
            "Name it OURS/THEIRS if both choose. Repeat it for each.",
        ),
    ] = None,
    chooses_first: Annotated[
        str | None,
        _option("--chooses-first", "WHO", "champion (the default), challenger, white or black."),
    ] = None,
    distributions: Annotated[
        bool, typer.Option("--distributions", help="Add the final scores and the match's length.")
    ] = False,
    worth: Annotated[
        bool, typer.Option("--worth", help="Add what draw odds and White first are worth.")
    ] = False,
    needed: Annotated[
        str | None,
        _option("--needed", "P", "Add the games needed for the better player to win, as in 95%."),
    ] = None,
    exact: Annotated[bool, typer.Option("--exact", help="Give the chances as fractions.")] = False,
    plot: Annotated[
        str | None, _option("--plot", "FILE", "Draw the odds, as .png, .svg or .pdf.")
    ] = None,
    json: Json = False,
) -> None:
    """Give the odds of a title match. The champion keeps the title on a tie."""
    terms = {name: value for name, value in locals().items() if name != "json"}
    from zermelo.cli import match_text
    from zermelo.matches import odds

    spare_inputs("--plot", plot, {"PGN file": pgn})
    found = odds.match(**terms)
    if json:
        output.json_result(match_text.record(found))
    else:
        output.result(*match_text.lines(found))

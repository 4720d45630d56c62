"""`zermelo check`."""

import typer

import zermelo
from zermelo.cli import options, output


def check(
    game: options.GameText,
    parameters: options.Parameters = None,
    variants: options.Variants = None,
    json: options.Json = False,
    no_symmetry: options.NoSymmetry = False,
) -> None:
    """Look for mistakes in a game's rules, and measure them."""
    from zermelo.cli.views import check as view
    from zermelo.formats.games import open_game

    parameters = options.words(parameters, variants)
    if json:
        output.reserve_stdout()
    named = open_game(game, parameters)
    report = zermelo.check(named.game, symmetry=not no_symmetry)
    if json:
        output.json_result(view.record(named.name, report))
    else:
        output.result(*view.lines(" ".join([named.name, *parameters]), report))
    if report.faults:
        raise typer.Exit(1)

"""`zermelo tree`."""

import os
from typing import Annotated, Any

import typer

from zermelo.cli import options, output
from zermelo.cli.options import argument, option
from zermelo.cli.targets import spare_inputs
from zermelo.model.errors import ZermeloError, nearest

# The options that each model tree takes, besides --depth, and those that any other tree takes.
_MODELS = {
    "ordered": ("--min",),
    "minimal": ("--branching", "--max-branching", "--min-branching", "--trials", "--seed"),
    "random": ("--branching", "--p", "--trials", "--seed", "--plot"),
    "capture": ("--margin", "--svg"),
}
_OWN = "--min", "--position", "--margin", "--target", "--svg"
_KEYWORDS = {"--min": "min_first", "--target": "targets"}


def tree(
    kind: Annotated[
        str,
        argument(
            "TREE",
            "ordered, minimal, random or capture. Or your own: a nested list, a graph file "
            "or a small game.",
        ),
    ],
    parameters: options.Parameters = None,
    depth: Annotated[
        int | None, option("--depth", "D", "The plies. Your own tree is cut off there.")
    ] = None,
    min_first: Annotated[
        bool, typer.Option("--min", help="ordered, or a nested list: Min moves at the root.")
    ] = False,
    branching: Annotated[
        int | None, option("--branching", "B", "minimal, random: each node's moves. By default, 2.")
    ] = None,
    max_branching: Annotated[
        int | None, option("--max-branching", "A", "minimal: the moves at each of Max's nodes.")
    ] = None,
    min_branching: Annotated[
        int | None, option("--min-branching", "B", "minimal: the moves at each of Min's nodes.")
    ] = None,
    p: Annotated[
        str | None,
        option("--p", "P", "random: a leaf's chance to be 1, or threshold. By default, 0.5."),
    ] = None,
    trials: Annotated[
        int | None, option("--trials", "N", "minimal, random: how many random trees to try.")
    ] = None,
    seed: Annotated[
        int | None, option("--seed", "N", "minimal, random: picks those trees. By default, 0.")
    ] = None,
    plot: Annotated[
        str | None, option("--plot", "FILE", "random: the fixed points, as .png, .svg or .pdf.")
    ] = None,
    margin: Annotated[
        str | None, option("--margin", "M", "capture, your own: how far an option may fall short.")
    ] = None,
    targets: Annotated[
        list[str] | None,
        option("--target", "T", "Your own: give this value's conspiracy number. Repeat it."),
    ] = None,
    position: options.PositionText = None,
    svg: Annotated[
        str | None, option("--svg", "FILE", "capture, your own: draw the tree and its defenses.")
    ] = None,
    json: options.Json = False,
) -> None:
    """Show a model tree's formulas beside a real search, or any tree's conspiracy numbers."""
    given = {**locals(), "min_first": min_first or None, "targets": targets or None}
    from zermelo import trees
    from zermelo.cli.views import tree as view

    if json:
        output.reserve_stdout()
    if kind in _MODELS:
        keywords = _keywords(given, _MODELS[kind], f"The {kind} tree")
        _check_model(kind, parameters, depth)
        if kind == "minimal":
            both = keywords.pop("branching", 2)
            keywords = {"max_branching": both, "min_branching": both, **keywords}
        found = getattr(trees, kind)(depth, **keywords)
    else:
        spare_inputs("--svg", svg, {"game": kind})
        found = _own(kind, parameters or [], depth, _keywords(given, _OWN, "Your own tree"))
    if json:
        output.json_result(view.record(found))
    else:
        written = [f"Wrote the picture to {file}." for file in (plot, svg) if file is not None]
        output.result(*view.lines(found), *written)


def _keywords(given: dict[str, Any], taken: tuple[str, ...], subject: str) -> dict[str, Any]:
    """The options that were given. One that would have no effect is an error."""
    keywords = {}
    for flag in sorted({*_OWN}.union(*_MODELS.values())):
        if given[name := _KEYWORDS.get(flag, flag[2:].replace("-", "_"))] is not None:
            if flag not in taken:
                raise ZermeloError(f"{subject} takes no {flag}, only --depth, {', '.join(taken)}.")
            keywords[name] = given[name]
    return keywords


def _check_model(kind: str, parameters: list[str] | None, depth: int | None) -> None:
    if parameters:
        raise ZermeloError(
            f"The {kind} tree takes only options, such as --depth 4, but {parameters[0]!r:.100} "
            f"follows it. For a tree of your own, leave out the word {kind}."
        )
    if depth is None:
        raise ZermeloError(f"The {kind} tree needs a depth, as in: zermelo tree {kind} --depth 4")


def _own(text: str, parameters: list[str], depth: int | None, keywords: dict[str, Any]) -> Any:
    from zermelo import trees
    from zermelo.formats.games import open_game
    from zermelo.games import BUILT_IN
    from zermelo.model.rules import Rules

    if text.replace("-", "").isalpha() and text not in BUILT_IN and not os.path.exists(text):
        raise ZermeloError(
            f"There is no tree {text!r:.100}.{nearest(text, [*_MODELS, *BUILT_IN])} Give one of "
            f"{', '.join(_MODELS)}, or a nested list, a graph file or a small game."
        )
    game = open_game(text, parameters, min_first=keywords.pop("min_first", False)).game
    if "position" in keywords:
        keywords["position"] = Rules(game).parse(keywords["position"])
    return trees.analyse(game, depth=depth, **keywords)

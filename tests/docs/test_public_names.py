"""docs/public-names.md lists what is public, no more and no less, and the manual keeps to it."""

import dataclasses
import inspect
import re
from pathlib import Path

import typer

import zermelo
from zermelo.cli.app import app_for

ROOT = Path(__file__).parents[2]
MODULES = (zermelo, zermelo.games, zermelo.trees, zermelo.variants)


def listed(heading):
    """The entries of the block under a heading. An indented line goes on from the one before."""
    page = (ROOT / "docs/public-names.md").read_text(encoding="utf-8")
    block = re.search(rf"^## {heading}\n.*?^```text\n(.*?)^```", page, re.DOTALL | re.MULTILINE)[1]
    return {" ".join(entry.split()) for entry in re.split(r"\n(?! )", block) if entry}


def arguments(function):
    """Its signature without annotations, and with ... for a default that only marks an absence."""

    def plain(parameter):
        default = parameter.default
        is_marker = type(default) is object or repr(default) == "<factory>"
        return parameter.replace(annotation=parameter.empty, default=... if is_marker else default)

    parameters = inspect.signature(function).parameters.values()
    taken = [plain(p) for p in parameters if p.name != "self" and p.name[0] != "_"]
    return str(inspect.Signature(taken)).replace("Ellipsis", "...")


def members(thing):
    names = {*vars(type(thing)), *getattr(thing, "__dict__", ())}
    names -= {"bulk", "core", "proof", "saver"}  # for zermelo's tools
    for name in sorted(name for name in names if name.isidentifier() and name[0] != "_"):
        found = inspect.getattr_static(thing, name)
        yield name + arguments(found) if inspect.isfunction(found) else name


def python_names():
    made = {zermelo.Solution: zermelo.solve([1, 2]), zermelo.SearchResult: zermelo.search([1, 2])}
    for module in MODULES:
        for name in module.__all__:
            thing, path = getattr(module, name), f"{module.__name__}.{name}"
            if (
                module is not zermelo
                or inspect.isfunction(thing)
                or dataclasses.is_dataclass(thing)
            ):
                yield path + arguments(thing)
            else:
                yield path
                instance = made[thing] if thing in made else thing.__new__(thing)
                yield from (f"{path}.{member}" for member in members(instance))


def command_lines(command=None, path="zermelo"):
    command = command or typer.main.get_command(app_for([]))
    options = [name for p in command.params for name in p.opts + p.secondary_opts if name[0] == "-"]
    yield " ".join([path, *sorted(options)])
    for name, inner in getattr(command, "commands", {}).items():
        yield from command_lines(inner, f"{path} {name}")


def test_every_public_name_and_argument_is_listed_and_none_has_gone():
    assert set(python_names()) == listed("Python")


def test_every_command_and_option_is_listed_and_none_has_gone():
    assert set(command_lines()) == listed("Command line")


def private_names(text):
    public = {module.__name__ for module in MODULES}
    public |= {f"{module.__name__}.{name}" for module in MODULES for name in module.__all__}
    text = re.sub(r"^zermelo\.model\.errors\.\w+: ", "", text, flags=re.MULTILINE)  # a traceback
    used = re.findall(r"(?<![\w/.])zermelo(?:\.games|\.trees|\.variants)?\.\w+", text)
    for module, names in re.findall(r"from (zermelo[\w.]*) import (\([^)]*\)|.*)", text):
        used += [f"{module}.{name}" for name in re.findall(r"(\w+)(?: as \w+)?", names)]
    return set(used) - public


def test_the_manual_and_the_examples_use_nothing_private():
    mistakes = "from zermelo import Game, api\nzermelo.games.BUILT_IN"
    assert private_names(mistakes) == {"zermelo.api", "zermelo.games.BUILT_IN"}
    files = [ROOT / "README.md", *ROOT.glob("docs/**/*.md"), *ROOT.glob("examples/*.*")]
    for_users = [file for file in files if file.parent.name != "internals"]
    found = {file: private_names(file.read_text(encoding="utf-8")) for file in for_users}
    assert {name: names for name, names in found.items() if names} == {}

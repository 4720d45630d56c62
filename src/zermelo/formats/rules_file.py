"""Importing a rules file, and finding the game in it."""

import codecs
import inspect
import linecache
import os
import re
import sys
import zlib
from importlib import machinery, util
from pathlib import Path
from types import CodeType, ModuleType
from typing import Any

from zermelo.formats.adapters import adapter_for, what_it_lacks
from zermelo.formats.reading import reading_errors
from zermelo.model.blame import explain
from zermelo.model.errors import ZermeloError, nearest
from zermelo.model.game import Game

_PREFIX = "_zermelo_rules_"


def game_in(path: Path, name: str | None = None) -> Any:
    """The class with this name, or else the one game that the file defines.

    That may be another library's: its class, one that is made already, or the module itself.
    """
    module = import_file(path)
    games = {
        key: found
        for key, found in vars(module).items()
        if isinstance(found, type) and issubclass(found, Game) and found is not Game
    }
    if name is None:
        has_own = any(cls.__module__ == module.__name__ for cls in games.values())
        return (None if has_own else _foreign_game(path, module)) or _only_game(path, module, games)
    if name in games:
        return games[name]
    if name in vars(module):
        if adapter_for(found := vars(module)[name]):
            return found
        lacks = what_it_lacks(found, or_all=False)
        raise ZermeloError(f"{path}: {name} is not a subclass of zermelo.Game.{lacks}")
    listed = f"Its games are: {', '.join(games)}." if games else "It has no game at all."
    raise ZermeloError(f"{path} has no game {name!r}.{nearest(name, games)} {listed}")


def _foreign_game(path: Path, module: ModuleType) -> Any:
    """Of classes that extend each other, a base counts only if it has a constructor of its own."""
    classes = {name: one for name, one in vars(module).items() if isinstance(one, type)}
    own = {n: k for n, k in classes.items() if k.__module__ == module.__name__ and adapter_for(k)}
    names = [
        name
        for name, cls in own.items()
        if not any(cls in other.__mro__[1:] for other in own.values()) or _is_made(cls)
    ]
    if len(names) > 1:
        raise _several(path, names)
    return own[names[0]] if names else module if adapter_for(module) else None


def _is_made(cls: type) -> bool:
    code = getattr(vars(cls).get("__init__"), "__code__", None)
    return bool(code and code.co_names) and not inspect.isabstract(cls)


def _several(path: Path, names: list[str]) -> ZermeloError:
    return ZermeloError(
        f"{path} has {len(names)} games: {', '.join(names)}. Say which, as in {path}:{names[0]}"
    )


def _only_game(path: Path, module: ModuleType, games: dict[str, type[Game]]) -> type[Game]:
    own = {cls: key for key, cls in reversed(games.items()) if cls.__module__ == module.__name__}
    candidates = [
        cls
        for cls in reversed(own)
        if _stands_alone(cls) or not any(cls in other.__mro__[1:] for other in own)
    ]
    if len(candidates) == 1:
        return candidates[0]
    if candidates:
        raise _several(path, [own[cls] for cls in candidates])
    imported = f" To solve one that it imports, write {path}:{min(games)}" if games else ""
    raise ZermeloError(
        f"{path} defines no game. A game is a class that begins like: "
        f"class MyGame(zermelo.Game).{imported}{what_it_lacks(module, or_all=False)}"
    )


def _stands_alone(cls: type[Game]) -> bool:
    """Whether a base class is a whole game too, as Nim is when MisereNim extends it."""

    def has(method: str, owner: type[Game] = cls) -> bool:
        return getattr(owner, method) is not getattr(Game, method)

    is_pure_chance = has("outcomes") and not any(has("moves", sub) for sub in cls.__subclasses__())
    goes_on = has("moves") or is_pure_chance
    whole = has("start") and has("turn") and goes_on and (has("payoff") or has("stuck"))
    return whole and not inspect.isabstract(cls) and not cls.__name__.startswith("_")


def import_file(path: Path) -> ModuleType:
    _check_readable(path)
    source = path.resolve()
    stem = re.sub(r"\W", "_", source.stem, flags=re.ASCII)
    name = f"{_PREFIX}{stem}_{zlib.crc32(os.fsencode(source)):08x}"
    if re.search(rb"(?m)^from \.", source.read_bytes()):
        name = _as_part_of_a_package(name, source)
    loader = _SourceLoader(name, str(source))
    spec = util.spec_from_file_location(name, source, loader=loader)
    assert spec is not None
    module = sys.modules[name] = util.module_from_spec(spec)
    folder = str(source.parent)
    sys.path_importer_cache[folder] = _SourceFinder(folder)
    if folder not in sys.path:
        sys.path.append(folder)  # last, or a random.py there would break the libraries we load
    top = next(one for one in source.parents if not (one / "__init__.py").exists())
    if str(top) not in sys.path:
        sys.path.append(str(top))  # a file in a package may import that by its name
    try:
        loader.exec_module(module)
    except MemoryError:
        raise
    except (Exception, SystemExit) as error:
        sys.modules.pop(name, None)
        raise ZermeloError(_failure(path, error)) from error
    return module


def files_imported() -> dict[str, Path]:
    """By the names of their modules."""
    files = {
        name: getattr(m, "__file__", "") for name, m in [*sys.modules.items()] if _PREFIX in name
    }
    return {name: Path(file) for name, file in files.items() if file}


def _as_part_of_a_package(name: str, source: Path) -> str:
    """So that it can import from its folder with a dot, and from the folder above without."""
    spec = machinery.ModuleSpec(name, None, is_package=True)
    spec.submodule_search_locations = [str(source.parent)]
    sys.modules[name] = util.module_from_spec(spec)
    if (above := str(source.parent.parent)) not in sys.path:
        sys.path.append(above)
    return f"{name}.{source.stem}"


def _check_readable(path: Path) -> None:
    with reading_errors(path):
        try:
            with path.open("rb") as file:
                mark = file.read(2)
        except FileNotFoundError:
            beside = (other.name for other in path.parent.glob("*.py"))
            raise ZermeloError(f"There is no file {path}.{nearest(path.name, beside)}") from None
    if mark in (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE):
        raise ZermeloError(f"{path} is saved as UTF-16, which Python cannot run. Save it as UTF-8.")


def _failure(path: Path, error: BaseException) -> str:
    if isinstance(error, SyntaxError) and error.filename and Path(error.filename).is_file():
        line = f"\n    {error.text.strip()}" if error.text else ""
        is_undecodable = "can't decode byte" in error.msg or "Non-UTF-8" in error.msg
        advice = ". Save the file as UTF-8." if is_undecodable else ""
        place = f"{error.filename}:{error.lineno or 1}"
        return f"{place}: {type(error).__name__}: {error.msg}{advice}{line}"
    advice = '\nPut that under: if __name__ == "__main__":' if isinstance(error, SystemExit) else ""
    return f"Importing {path} raised {explain(error)}{advice}"


class _SourceLoader(machinery.SourceFileLoader):
    """Reads and writes no .pyc, which misses an edit of the same length in the same second."""

    def get_code(self, fullname: str) -> CodeType:
        linecache.cache.pop(self.path, None)
        return compile(self.get_data(self.path), self.path, "exec", dont_inherit=True)


class _SourceFinder(machinery.FileFinder):
    """Gives that loader to the modules and packages beside a rules file."""

    def __init__(self, folder: str) -> None:
        extensions = (machinery.ExtensionFileLoader, machinery.EXTENSION_SUFFIXES)
        super().__init__(folder, extensions, (_SourceLoader, machinery.SOURCE_SUFFIXES))

    def find_spec(
        self, fullname: str, target: ModuleType | None = None
    ) -> machinery.ModuleSpec | None:
        spec = super().find_spec(fullname, target)
        for folder in (spec and spec.submodule_search_locations) or ():
            sys.path_importer_cache[folder] = _SourceFinder(folder)
        return spec

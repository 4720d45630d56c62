"""A job on its way to a worker, with the source of the user's modules.

The compiler needs their source, and the worker's machine need not have their files.
"""

import io
import linecache
import os
import sys
import sysconfig
from collections.abc import Sequence
from importlib.abc import Loader, MetaPathFinder
from importlib.machinery import ModuleSpec
from pathlib import Path
from types import FunctionType, ModuleType
from typing import Any, NamedTuple, Protocol

import cloudpickle

from zermelo.formats.solution_file.fingerprint import Fingerprint
from zermelo.model.frozen.forms import FrozenType
from zermelo.model.game import Game
from zermelo.model.introspection import is_installed
from zermelo.model.source import source_of
from zermelo.solvers.external.disk.worker import WorkerError

_OURS = Path(__file__).parents[3]


class Spec(Protocol):
    @property
    def game(self) -> Game: ...


class _Source(NamedTuple):
    filename: str
    text: str
    is_package: bool


class Payload(NamedTuple):
    token: str
    modules: dict[str, _Source]
    texts: dict[str, str]  # by file name: a script's or a notebook's, whose functions are pickled
    spec: bytes
    rules: str | None  # see `_hash`

    @classmethod
    def of(cls, spec: Spec) -> "Payload":
        try:
            (pickler := _Pickler(file := io.BytesIO())).dump(spec)
            token, modules = os.urandom(8).hex(), _users_modules(spec.game)
            return cls(token, modules, pickler.texts, file.getvalue(), _hash(spec.game))
        except Exception as error:
            raise WorkerError(
                f"{type(spec.game).__name__} cannot be sent to the workers: {error}. Keep only "
                "data and functions in its attributes."
            ) from error

    def opened(self) -> tuple[Any, bool]:
        """On a worker, where the modules of an earlier job must give way.

        They are run again here, and may read other files or variables. So it also says whether the
        rules are surely the same.
        """
        for finder in [finder for finder in sys.meta_path if isinstance(finder, _Importer)]:
            sys.meta_path.remove(finder)
            for name in finder.modules:
                sys.modules.pop(name, None)
        sys.meta_path.insert(0, _Importer(self.modules))
        for filename, text in self.texts.items():
            _remember(filename, text)
        spec = cloudpickle.loads(self.spec)
        return spec, self.rules is not None and self.rules == _hash(spec.game)


class _Pickler(cloudpickle.Pickler):  # type: ignore[misc]
    def __init__(self, file: io.BytesIO) -> None:
        super().__init__(file)
        self.texts: dict[str, str] = {}

    def reducer_override(self, value: Any) -> Any:
        if isinstance(value, FrozenType):  # by its form, which has one class in each process
            return NotImplemented
        reduced = super().reducer_override(value)
        is_by_value = isinstance(value, FunctionType) and reduced is not NotImplemented
        if is_by_value and (source := source_of(value)):
            self.texts[source.filename] = "\n".join(source.lines)
        return reduced


def pickled(value: object) -> bytes:
    _Pickler(file := io.BytesIO()).dump(value)
    return file.getvalue()


def _remember(filename: str, text: str) -> None:
    linecache.cache[filename] = len(text), None, io.StringIO(text).readlines(), filename


def _hash(game: Game) -> str | None:
    """None if the rules are opaque. A built-in game is the same wherever the release is."""
    if type(game).__module__.startswith("zermelo.games."):
        return type(game).__name__
    fingerprint = Fingerprint(game)
    return None if fingerprint.opaque else fingerprint.local_text


def _users_modules(game: Game) -> dict[str, _Source]:
    """Those that are loaded from the folders of the game's classes, and are not installed."""
    files = {name: path for name, m in list(sys.modules.items()) if (path := _users_file(m))}
    parts = [game, *getattr(game, "__dict__", {}).values()]  # it may wrap another library's
    bases = {base for part in parts for base in type(part).__mro__}
    folders = {files[base.__module__].parent for base in bases if base.__module__ in files}
    found: dict[str, _Source] = {}
    for name, path in files.items():
        if name not in ("__main__", "__mp_main__") and any(map(path.is_relative_to, folders)):
            found[name] = _Source(
                str(path), "".join(linecache.getlines(str(path))), path.stem == "__init__"
            )
            while name := name.rpartition(".")[0]:
                found.setdefault(name, _Source(name, "", True))
    return found


def _users_file(module: object) -> Path | None:
    file = getattr(module, "__dict__", {}).get("__file__")
    if not isinstance(file, str) or not file.lower().endswith(".py"):
        return None
    path, standard = Path(file), sysconfig.get_path("stdlib")
    is_library = is_installed(file) or path.is_relative_to(standard) or path.is_relative_to(_OURS)
    return None if is_library else path


class _Importer(MetaPathFinder, Loader):
    def __init__(self, modules: dict[str, _Source]) -> None:
        self.modules = modules

    def find_spec(
        self, fullname: str, path: Sequence[str] | None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        source = self.modules.get(fullname)
        return source and ModuleSpec(fullname, self, is_package=source.is_package)

    def exec_module(self, module: ModuleType) -> None:
        filename, text, _ = self.modules[module.__name__]
        module.__file__ = filename
        _remember(filename, text)
        exec(compile(text, filename, "exec", dont_inherit=True), vars(module))

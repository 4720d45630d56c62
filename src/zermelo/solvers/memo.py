"""A note in the cache that a game was large enough to compile, with the layout that it came to.

It spares later runs the interpreting that found that out, and each widening of the keys. A wrong
note could cost only time.
"""

import hashlib
import json
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from zermelo.formats.solution_file import codecs
from zermelo.formats.solution_file.identity import Identity
from zermelo.keys.layout import Layout
from zermelo.model.rules import Rules
from zermelo.runtime.cache import cache_folder
from zermelo.store.solved import Solved


class Memo(NamedTuple):
    path: Path

    @classmethod
    def of(cls, identity: Identity, rules: Rules) -> "Memo | None":
        """None unless the rules and the start are known for sure."""
        if identity.local_text is None or rules.start != Rules(rules.game).start:
            return None
        facts = repr([identity.local_text, rules.symmetric, rules.dense])
        return cls(
            cache_folder() / "layouts" / f"{hashlib.sha256(facts.encode()).hexdigest()}.json"
        )

    def read(self, rules: Rules) -> Layout | None:
        """For dense tables it is an empty one."""
        with suppress(OSError, ValueError, TypeError, LookupError, codecs.UnknownClassError):
            entry = json.loads(self.path.read_bytes())
            return Layout(codecs.entry_shape(entry, codecs.Classes(rules))) if entry else Layout()
        return None

    def write(self, solved: Solved) -> None:
        if solved.engine == "compiled" and "__eq__" not in solved.trusted:
            codec = solved.table.codec
            entry = codecs.shape_entry(codec.shape) if isinstance(codec, Layout) else None
            with suppress(OSError, TypeError):
                self.path.parent.mkdir(0o700, parents=True, exist_ok=True)
                self.path.write_text(json.dumps(entry))

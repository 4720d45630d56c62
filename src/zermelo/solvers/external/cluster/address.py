"""What `--cluster` names."""

import re
from importlib.util import find_spec
from typing import NamedTuple

from zermelo.model.errors import ZermeloError

MOST_WORKERS = 256
_SCHEDULER = re.compile(r"((tcp|tls)://)?([\w.-]+|\[[0-9a-fA-F:]+\]):(?P<port>\d{1,5})", re.ASCII)


class Address(NamedTuple):
    text: str
    workers: int  # how many to start here, or 0 for a scheduler that is running

    @classmethod
    def read(cls, given: object) -> "Address":
        text = str(given).strip()
        local, scheduler = re.fullmatch(r"local(?::(.*))?", text, re.I), _SCHEDULER.fullmatch(text)
        if local and not (
            re.fullmatch(r"\d{1,3}", n := local[1] or "", re.ASCII) and 0 < int(n) <= MOST_WORKERS
        ):
            raise ZermeloError(
                f"--cluster local:N takes from 1 to {MOST_WORKERS} workers, not {text!r}."
            )
        if not local and not (scheduler and 0 < int(scheduler["port"]) < 65536):
            raise ZermeloError(
                f"Cannot read the cluster {text!r:.100}. Write local:N, or a scheduler's address "
                "with its port, as in tcp://127.0.0.1:8786."
            )
        if find_spec("distributed") is None:
            raise ZermeloError(
                "--cluster needs Dask, the cluster extra. Install it with: pip install distributed"
            )
        return cls(text, int(local[1]) if local else 0)

import pytest

import zermelo
from zermelo.runtime import cgroups, memory
from zermelo.runtime.work import Work

MIB, GIB = 1 << 20, 1 << 30


@pytest.mark.parametrize(
    ("text", "size"),
    [("500M", 500 * MIB), ("1.5g", 3 * GIB // 2), (" 4 GiB ", 4 * GIB), ("2GB", 2 * GIB),
     (".5T", 512 * GIB), (GIB, GIB), (str(GIB), GIB)],
)  # fmt: skip
def test_a_size_is_read_as_people_write_it(text, size):
    assert memory.parse_size(text) == size


@pytest.mark.parametrize("text", ["", "lots", "-1G", "0G", "4", 4, "1,5G", "4X", True])
def test_a_size_that_is_unclear_is_refused(text):
    with pytest.raises(zermelo.ZermeloError, match="like 500M or 4G"):
        memory.parse_size(text)


def test_the_default_limit_is_most_of_what_the_container_has_free(monkeypatch):
    monkeypatch.setattr(cgroups, "free_memory", lambda: [100 * MIB])
    monkeypatch.setattr(memory, "resident", lambda: 40 * MIB)
    assert 90 * MIB < memory.default_limit() < 140 * MIB


def test_a_buffer_that_the_system_refuses_is_reported_as_out_of_memory():
    with pytest.raises(zermelo.ResourceError, match="the system refused to give more"), Work(1):
        memory.reserved(1 << 60, "u1")

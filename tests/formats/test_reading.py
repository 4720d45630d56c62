from pathlib import Path

import pytest

from zermelo.formats.reading import decoded
from zermelo.model.errors import ZermeloError

PATH = Path("g.csv")
MARKED = ("utf-8", "utf-8-sig", "utf-16", "utf-32")
UNMARKED = ("utf-16-le", "utf-16-be", "utf-32-le", "utf-32-be")


@pytest.mark.parametrize("encoding", [*MARKED, *UNMARKED])
@pytest.mark.parametrize(
    "text", ["", "[1,2]", "§\n", "from,to\nβ0,a\na,a\n", "a,先手\r\n😀,\u200b"]
)
def test_unicode_is_read_however_short_the_text(text, encoding):
    assert decoded(text.encode(encoding), PATH) == text


@pytest.mark.parametrize("encoding", UNMARKED)
def test_a_byte_order_mark_is_no_part_of_the_text(encoding):
    assert decoded("\ufeff先手".encode(encoding), PATH) == "先手"


@pytest.mark.parametrize("text", ["§\n", "é,€5\n", "„Fuß“,Größe", "a" * 100_000 + "é"], ids=len)
def test_other_text_is_windows_1252(text):
    assert decoded(text.encode("cp1252"), PATH) == text


@pytest.mark.parametrize("data", [b"PK\3\4\0\0", b"a,\x81\n", "a,b".encode("utf-16")[:-1]])
def test_anything_else_is_refused(data):
    with pytest.raises(ZermeloError, match="is not text"):
        decoded(data, PATH)

"""The store in a solution file: the values, and each tier's index and columns."""

from typing import Any

import numpy as np

from zermelo.formats.solution_file import series
from zermelo.formats.solution_file.container import Reader, Writer
from zermelo.formats.solution_file.series import Entry, Series, StoredArray
from zermelo.keys.codec import Codec
from zermelo.runtime.work import Work
from zermelo.store.bitmap import Bitmap
from zermelo.store.index import BLOCK, Block, Consecutive, Index, SortedKeys
from zermelo.store.table import MoverCounts, Table, Tier
from zermelo.store.values import Values


def write_table(writer: Writer, table: Table, work: Work) -> Entry:
    work.begin("saving", len(table))
    values = [series.number_text(value) for value in table.values.ascending]
    tiers = [_write_tier(writer, tier, work) for tier in table.tiers]
    return {
        "values": series.write_list(writer, values, work),
        "tiers": series.write_list(writer, tiers, work),
        "listed": table.listed,
        "chance": table.has_chance,
        "wins": table.payoffs_are_wins,
    }


def read_table(reader: Reader, entry: Entry, codec: Codec) -> Table:
    values = list(map(series.text_number, series.read_list(reader, entry["values"])))
    tiers = [_read_tier(reader, tier, codec) for tier in series.read_list(reader, entry["tiers"])]
    return Table(
        codec, Values.in_order(values), tiers, entry["listed"], entry["chance"], entry["wins"]
    )


def _write_tier(writer: Writer, tier: Tier, work: Work) -> Entry:
    entry = {
        "low": tier.low,
        "count": len(tier.index),
        "leads_to": sorted(tier.leads_to),
        "mover_counts": tier.counts,
        "longest": tier.longest,
        "index": _write_index(writer, tier.index, work),
        "columns": {name: series.write_array(writer, c, work) for name, c in tier.columns.items()},
    }
    work.advance(len(tier.index))
    return entry


def _read_tier(reader: Reader, entry: Entry, codec: Codec) -> Tier:
    columns: Any = {name: StoredArray(reader, column) for name, column in entry["columns"].items()}
    if any(len(column) != entry["count"] for column in columns.values()):
        raise ValueError("a column has the wrong length")
    return Tier(
        entry["low"],
        _read_index(reader, entry["index"], entry["count"], codec.words),
        set(entry["leads_to"]),
        columns,
        MoverCounts(*entry["mover_counts"]),
        entry["longest"],
    )


def _write_index(writer: Writer, index: Index, work: Work) -> Entry:
    if isinstance(index, Bitmap):
        words = series.write_array(writer, index.words, work)
        return {"kind": "bitmap", "first_key": index.first_key, "words": words}
    if not isinstance(index, SortedKeys):
        return {"kind": "consecutive"}

    def block(number: int) -> bytes:
        gaps, wide_gaps = index.blocks[number]
        return bytes([gaps.itemsize]) + series.to_planes(gaps) + series.to_planes(wide_gaps)

    return {
        "kind": "sorted",
        "first_keys": series.write_list(writer, index.first_keys, work),
        "blocks": series.write_series(writer, len(index.first_keys), block, work),
    }


def _read_index(reader: Reader, entry: Entry, count: int, words: int) -> Index:
    if entry["kind"] == "consecutive":
        return Consecutive(count)
    if entry["kind"] == "bitmap":
        return Bitmap(int(entry["first_key"]), count, StoredArray(reader, entry["words"]))
    blocks = _StoredBlocks(Series(reader, entry["blocks"]), count, words)
    return SortedKeys(count, words, series.read_list(reader, entry["first_keys"]), blocks)


class _StoredBlocks:
    def __init__(self, blocks: Series, count: int, words: int) -> None:
        self._blocks, self._count, self._words = blocks, count, words

    def __getitem__(self, number: int) -> Block:
        data = self._blocks[number]
        end = 1 + data[0] * min(BLOCK, self._count - number * BLOCK) * self._words
        gaps = series.from_planes(data[1:end], np.dtype(f"<u{data[0]}").str)
        return Block(gaps.reshape(-1, self._words), series.from_planes(data[end:], "<u8"))

"""A search's proof in a solution file, where it stands in place of the table."""

from zermelo.formats.solution_file import series
from zermelo.formats.solution_file.container import Reader, Writer
from zermelo.formats.solution_file.series import Entry, StoredArray
from zermelo.formats.solution_file.tables import read_index, write_index
from zermelo.keys.codec import Codec
from zermelo.model.rules import Rules
from zermelo.runtime.work import Work
from zermelo.store.index import SortedKeys
from zermelo.store.proof import Proof, Strategy


def write_strategies(writer: Writer, proof: Proof, work: Work) -> Entry:
    work.begin("saving")
    strategies = [
        {
            "player": one.player,
            "bound": series.number_text(one.bound),
            "horizon": one.horizon,
            "index": write_index(writer, one.keys, work),
            "places": series.write_array(writer, one.places, work),
        }
        for one in proof.strategies
    ]
    return {"strategies": strategies, "distance": proof.distance, "nodes": proof.nodes}


def read_strategies(reader: Reader, entry: Entry, rules: Rules, codec: Codec) -> Proof:
    def count(number: object) -> int | None:
        if number is not None and not (type(number) is int and number >= 0):
            raise ValueError(number)
        return number

    strategies = []
    for one in entry["strategies"]:
        places = StoredArray(reader, one["places"])
        index = read_index(reader, one["index"], len(places), codec.words)
        if not isinstance(index, SortedKeys) or places.dtype.kind != "u":
            raise TypeError("a strategy's arrays")
        player, bound = (0, 1).index(one["player"]), series.text_number(one["bound"])
        strategies.append(Strategy(player, bound, index, places, count(one["horizon"])))
    return Proof(rules, codec, tuple(strategies), count(entry["distance"]), int(entry["nodes"]))

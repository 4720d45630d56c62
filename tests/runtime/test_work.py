import threading

import pytest

import zermelo
from zermelo.runtime import memory
from zermelo.runtime.work import Work, pieces


@pytest.mark.parametrize("threads", [1, 2, 5])
def test_results_come_in_the_order_of_the_items(threads):
    with Work(threads) as work:
        assert work.map(lambda n: n * n, range(50)) == [n * n for n in range(50)]


def test_the_earliest_items_error_is_raised_though_a_later_one_came_first(work):
    second_failed = threading.Event()

    def fail(n):
        if n == 0:
            assert second_failed.wait(60)
        second_failed.set()
        raise ValueError(f"item {n}")

    with pytest.raises(ValueError, match="item 0"):
        work.map(fail, range(2))


def test_a_request_past_the_limit_says_how_far_the_work_got(work):
    work.begin("solving", 5000)
    work.advance(1234)
    with pytest.raises(zermelo.ResourceError, match="while solving, after 1,234 of 5,000"):
        work.require(work.limit)


def test_a_refusal_by_the_system_is_a_resource_error():
    with pytest.raises(zermelo.ResourceError, match="the system refused"), Work():
        raise MemoryError


def test_threads_stop_at_their_next_step_once_the_job_is_left():
    with Work() as work:
        work.advance()
    with pytest.raises(KeyboardInterrupt):
        work.advance()


def test_pieces_cover_everything_once():
    assert pieces(7, 3) == [slice(0, 3), slice(3, 6), slice(6, 7)]
    assert pieces(0, 3) == []


def test_draining_empties_the_list(work):
    items = list(range(100))
    assert (sorted(work.drain(str, items), key=int), items) == ([str(n) for n in range(100)], [])


def test_a_threads_share_shrinks_when_memory_is_short():
    with Work(4, memory.resident() + (200 << 20)) as work:
        assert work.share(1000, 64) == 1000
        assert 1 << 12 < work.share(1 << 30, 64) < (200 << 20) // (4 * 64)
        with pytest.raises(zermelo.ResourceError):
            work.share(1 << 30, 1 << 20)


def test_a_refusal_does_not_give_the_same_figure_for_the_need_and_the_limit():
    with pytest.raises(zermelo.ResourceError, match=r"needs more, and the limit is 1\.0 GiB"):
        Work(1, "1G").refuse("going on", (1 << 30) + 1)

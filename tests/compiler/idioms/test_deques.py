from collections import deque

from tests.compiler.harness import ROWS, SMALL, check


def test_a_breadth_first_search():
    def distances(start):
        queue, found = deque([(start, 0)]), {start: 0}
        while queue:
            at, steps = queue.popleft()
            for near in (2 * at % 41, (at + 7) % 41):
                if near not in found:
                    found[near] = steps + 1
                    queue.append((near, steps + 1))
        return found

    check(distances, range(5))


def test_both_ends():
    def turned(row):
        queue = deque(row)
        queue.appendleft(queue.pop())
        queue.extend(queue)
        return queue.popleft(), queue[0], queue[-1], list(queue), 1 in queue, len(queue)

    check(turned, ROWS)


def test_an_empty_one_is_left_to_python():
    check(lambda row: deque(row).popleft(), ROWS)


def test_one_that_turns_during_a_loop_is_left_to_python_which_raises():
    def turned(n):
        queue = deque([0, 1, 2])
        for item in queue:
            if item == n:
                queue.append(queue.popleft())
        return queue

    check(turned, SMALL)

"""A long `positions()`, run compiled."""

import ctypes
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from itertools import islice

from zermelo.compiler.core.bailouts import CompilerError
from zermelo.compiler.core.widths import Widths
from zermelo.compiler.program import Program
from zermelo.compiler.roots import emit_roots
from zermelo.keys.arrays import Keys, signed
from zermelo.keys.codec import NoKeyError
from zermelo.keys.dense import WORD
from zermelo.keys.layout import Layout
from zermelo.model.rules import Rules
from zermelo.runtime import jit
from zermelo.runtime.work import Work
from zermelo.steppers.mapping import Mapping
from zermelo.steppers.stepper import Take

MANY_ROOTS = 20_000  # with fewer, interpreting is quicker than compiling
_BUFFER = 1 << 18
_WIDTHS = Widths(), Widths(128, least_member=None)
_TIER_ZERO = 1 << 60  # a key cannot be negative, and a tier can


def stream_roots(rules: Rules, layout: Layout, work: Work, take: Take) -> bool:
    def finisher() -> Callable[[Keys], object]:
        game = rules.game
        represent = Mapping(
            game.canonical if rules.symmetric else None, layout, layout, rules, work
        )
        tier = Mapping(lambda p: game.tier(p) + _TIER_ZERO, layout, WORD, rules, work)

        def finish(keys: Keys) -> None:
            keys, is_given = represent(keys)
            tiers, has_tier = tier(keys)
            if not (is_given.all() and has_tier.all()):
                raise NoKeyError([])
            take(keys, signed(tiers) - _TIER_ZERO)

        return finish

    return run_positions(rules, layout, work, finisher)


def run_positions(
    rules: Rules, layout: Layout, work: Work, finisher: Callable[[], Callable[[Keys], object]]
) -> bool:
    """`finisher` is called only if they are many. What it returns takes their keys as they come."""
    if next(islice(rules.roots(), MANY_ROOTS, None), rules) is rules:
        return False
    try:
        finish = finisher()
        return any(_run(rules, layout, widths, work, finish) for widths in _WIDTHS)
    except (CompilerError, NoKeyError):
        return False


def _run(
    rules: Rules, layout: Layout, widths: Widths, work: Work, finish: Callable[[Keys], object]
) -> bool:
    program = Program(emit_roots(rules.game, layout, widths), layout.words, work)
    frame, output = program.buffers(1, _BUFFER)
    raised: list[BaseException] = []

    @ctypes.CFUNCTYPE(ctypes.c_int64, ctypes.c_int64)  # type: ignore[untyped-decorator]
    def hand_over(count: int) -> int:
        try:
            work.advance()
            if count:
                finish(output.keys[:count])
        except BaseException as error:  # it cannot pass through native code
            raised.append(error)
        return not raised

    def run() -> int:
        address = ctypes.cast(hand_over, ctypes.c_void_p).value
        return int(program.native.call(frame.ctypes.data, address, 0))

    # On this thread, Ctrl-C could strike as `hand_over` begins, and ctypes would swallow it.
    runner = ThreadPoolExecutor(1, "zermelo", jit.follow, (work.policy,))
    try:
        is_whole = runner.submit(run).result()
    except BaseException as error:
        raised.append(error)
    finally:
        runner.shutdown(wait=False)
    if raised:
        raise raised[0]
    return bool(is_whole)

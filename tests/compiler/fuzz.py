"""Compare machine code with Python on random programs. Each is made from its seed alone.

    python -m tests.compiler.fuzz SECONDS [FIRST SEED]

It prints each difference, keeps the program that showed it, and exits with 1 if there was any.
"""

import os
import runpy
import sys
import tempfile
import time
import warnings
from collections import Counter
from itertools import count
from pathlib import Path
from typing import NamedTuple

import numpy as np
from tests.compiler import (
    random_classes,
    random_containers,
    random_functions,
    random_rules,
    random_styles,
)
from tests.compiler.harness import Raised, in_python, native_outcomes, spelling
from zermelo.compiler.core.bailouts import Bailout, CompilerError
from zermelo.formats.rules_file import game_in
from zermelo.keys import arrays
from zermelo.keys.inference import UnpackableError
from zermelo.keys.layout import Layout
from zermelo.model.playouts import sample_positions
from zermelo.model.rules import Rules
from zermelo.runtime.work import Work
from zermelo.steppers.compiled import CompiledStepper
from zermelo.steppers.interpreted import InterpretedStepper

POSITIONS = 300


class Trial(NamedTuple):
    compared: int  # answers that machine code gave
    wrong: list  # what was amiss
    needless: list  # what was refused although Python has an answer


def try_function(seed, folder):
    module = _load(folder / f"function_{seed}.py", random_functions.source(seed))
    return _compare(module, random_functions.INPUTS)


def try_containers(seed, folder):
    module = _load(folder / f"containers_{seed}.py", random_containers.source(seed))
    return _compare(module, random_containers.INPUTS)


def try_styles(seed, folder):
    module = _load(folder / f"styles_{seed}.py", random_styles.source(seed))
    return _compare(module, random_styles.INPUTS)


def try_classes(seed, folder):
    module = _load(folder / f"classes_{seed}.py", random_classes.source(seed))
    positions = module["C0S"]
    try:
        Layout().holding(positions)
    except (UnpackableError, RecursionError, TypeError):  # an override makes them no positions
        positions = [(0, 1), (2, 1)]
    return _compare(module, random_classes.inputs(positions))


def try_rules(seed, folder, overrides=0):
    path = folder / f"rules_{seed}.py"
    path.write_text(random_rules.source(seed, overrides))
    game = game_in(path, "Random")()
    try:
        rules, module = Rules(game), sys.modules[type(game).__module__]
        positions = random_rules.positions(module, seed, POSITIONS)
        successors = [after for p in positions for _, after in rules.expand(p).moves]
        layout = Layout().holding(positions + successors)
        sample_positions(rules, 200)  # as the stepper will
    except Exception as error:
        return Trial(0, [], [error])  # an override may leave no game, or none that can be packed
    stepper = CompiledStepper(rules, layout, Work(1))
    keys = arrays.from_ints([layout.key(position) for position in positions], layout.words)
    expected = InterpretedStepper(rules, layout, stepper.boxes).step(keys)
    handed_back, expand = [], rules.expand
    vars(rules)["expand"] = lambda p: handed_back.append(p) or expand(p)
    same = all(map(np.array_equal, stepper.step(keys), expected))
    needless = [p for p in handed_back if not isinstance(in_python(game.outcome, [p]), Raised)]
    wrong = [] if same else [f"{path}: the steps differ"]
    return Trial(max(len(keys) - len(handed_back), 0), wrong, needless)


def try_rules_with_overrides(seed, folder):
    return try_rules(seed, folder, overrides=1)


def _load(path, text):
    path.write_text(text)
    with warnings.catch_warnings(action="ignore", category=SyntaxWarning):
        return runpy.run_path(str(path))


def _compare(module, inputs):
    function, compared, wrong, needless = module["function"], 0, [], []
    try:
        pairs = zip(inputs, native_outcomes(function, inputs))
    except CompilerError as error:
        if error.__cause__:
            raise
        return Trial(0, [], [error])  # it is too long, so it would be interpreted
    # What bailed out comes last, since in Python it may change a table.
    for arguments, found in sorted(pairs, key=lambda pair: isinstance(pair[1], Bailout)):
        for cached in filter(lambda one: hasattr(type(one), "cache_clear"), module.values()):
            cached.cache_clear()
        expected = in_python(function, arguments)
        if isinstance(found, Bailout):
            needless += [] if isinstance(expected, Raised) else [found]
            continue
        compared += 1
        expected = repr(expected.error) if isinstance(expected, Raised) else spelling(expected)
        if spelling(found) != expected:
            place = f"{module['__file__']} at {arguments[:3]}"
            wrong.append(f"{place}: compiled, {spelling(found)}; in Python, {expected}")
    return Trial(compared, wrong, needless)


# By the seed's last digit.
TRIALS = [try_classes] * 2 + [try_styles] * 4 + [try_containers]
TRIALS += [try_function, try_rules, try_rules_with_overrides]


def main(seconds, first=0):
    folder, start, totals = Path(tempfile.mkdtemp(prefix="fuzz-")), time.monotonic(), Counter()
    for seed in count(first):
        with tempfile.TemporaryDirectory() as cache:
            os.environ["ZERMELO_CACHE_DIR"] = cache
            try:
                trial = TRIALS[seed % len(TRIALS)](seed, folder)
            except Exception as error:  # in the compiler itself
                trial = Trial(0, [f"seed {seed}: {error!r}, from {error.__cause__!r}"], [])
        totals.update(programs=1, compiled=trial.compared > 0, answers=trial.compared)
        totals.update(bailed_out=len(trial.needless), wrong=bool(trial.wrong))
        if trial.wrong:
            print(trial.wrong[0], flush=True)
        else:
            next(folder.glob(f"*_{seed}.py")).unlink()
        if (taken := time.monotonic() - start) >= seconds:
            break
    print(
        f"Seeds {first} to {seed}, in {taken:.0f} s: {totals['programs']} programs, of which "
        f"{totals['compiled']} ran as machine code and {totals['wrong']} were at fault. "
        f"{totals['answers']} answers were compared, and {totals['bailed_out']} left to Python."
    )
    return int(totals["wrong"] > 0)


if __name__ == "__main__":
    sys.exit(main(*map(int, sys.argv[1:])))

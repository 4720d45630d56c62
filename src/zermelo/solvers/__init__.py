"""Solving a whole game. Each file calls only those below it.

checked.py    a solve, with the tests of the rules before it and the proofs after it
solving.py    makes a plan and carries it out, or the next one if that fails
external/     the backend on disk, with the work done here or on a cluster
proving/      the proofs of a symmetry, of `unmoves` and of a stored table
in_memory.py  the backend in memory
driver.py     the loop over the tiers, whatever the backend
plan.py       chooses the stepper, the enumerator and the tier solver; `size.py` measures for it
enumerate/    the enumerators, which find a tier's positions
methods/      the tier solvers, which give them their values
memo.py       what a later run of the same game need not find out again
advice.py     what to tell a user whose game does not fit
"""

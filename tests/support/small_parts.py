"""Sizes under which a game of a few thousand positions takes the paths of a huge one."""

from zermelo.runtime import work
from zermelo.solvers.enumerate import dense, expanding, hashing, recent, tier_group
from zermelo.solvers.external.disk import on_disk, workspace
from zermelo.solvers.methods import backward_pass
from zermelo.solvers.methods.cycles import passes, retrograde
from zermelo.steppers import compiled
from zermelo.store import index, lookup, runs

SMALL_PARTS = {
    (compiled, "BATCH_ARCS"): 200,
    (work, "_LEAST_SHARE"): 50,
    (runs, "MOST_PLAIN"): 200,
    (runs, "_LARGEST_PIECE"): 700,
    (runs, "_SAMPLE_STEP"): 8,
    (index, "FEWEST_TO_SQUEEZE"): 500,
    (lookup, "FEWEST_FOR_FINGERPRINTS"): 500,
    (recent, "FEWEST_KEYS"): 20,
    (expanding, "_MOST_IN_HAND"): 300,
    (expanding, "BLOCK"): 60,
    (tier_group, "_LONGEST_JOB"): 2,
    (tier_group, "_WAVE"): 1,
    (tier_group, "LARGEST_GROUP"): 100,
    (on_disk, "LARGEST_GROUP"): 100,
    (hashing, "_WIDE_LAYER"): 100,
    (dense, "_NUMBERS_AT_A_TIME"): 64,
    (dense, "_BATCHES_A_SHARED_JOB"): 1,
    (dense, "_WAVE"): 2,
    (backward_pass, "_WAVE"): 2,
    (passes, "_PART"): 200,
    (passes, "_PART_ON_DISK"): 200,
    (passes, "_WAVE"): 2,
    (passes, "_PIECE"): 512,
    (passes, "_WORTH_A_PASS"): 30,
    (passes, "_FEWEST_TO_GLANCE_AT"): 100,
    (passes, "_WORTH_A_GLANCE"): 0.01,
    (retrograde, "_WIDE_STEP"): 5,
    (retrograde, "_LONGEST_JOB"): 7,
    (workspace, "CHECKPOINT_SECONDS"): 0,
    (on_disk, "FEWEST_TO_SHARE"): 100,
}


def cut_small(setattr=setattr):
    for (module, name), value in SMALL_PARTS.items():
        setattr(module, name, value)

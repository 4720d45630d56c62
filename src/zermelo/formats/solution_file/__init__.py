"""Solution files. docs/internals/file-format.md specifies the format.

container.py    the bytes: blocks, their sums, and the directory
series.py       arrays and lists, as runs of blocks
tables.py       the store's tiers and columns
codecs.py       how positions map to keys
graphs.py       a graph, which its file carries with it
fingerprint.py  which rules a file was made from
functions.py    for that hash, what a function names, and its text
understood.py   for that hash, what it can see into
"""

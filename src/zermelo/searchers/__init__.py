"""Searching: the value of one position, with no table of them all.

searching.py   checks the request, and chooses between the next two
default.py     `table/` without chance, `chance.py` with it; either may solve what is `reachable`
textbook.py    minimax and alpha-beta as they are taught, which `trace.py` records
"""

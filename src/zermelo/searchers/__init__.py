"""Searchers: the value of one position, with no table of them all."""

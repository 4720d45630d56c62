"""Positions that can change, such as lists and objects, are held *frozen*: as nested tuples.

forms.py    what a frozen value is, and how to thaw it
freezer.py  how to freeze one
"""

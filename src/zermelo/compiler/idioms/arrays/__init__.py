"""Small NumPy arrays. Each operation is written out for every cell.

Shapes are known beforehand. So NumPy itself works out, on an array of the cells' numbers, which
cells an index or a rotation picks and whether that is a view. The exception is what `nonzero` and
a mask give: a Vec of class ndarray, which has one dimension and is never changed.
"""

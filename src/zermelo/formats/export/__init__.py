"""A solution for other programs to read: a CSV table, arrays, a graph, a notebook's HTML."""

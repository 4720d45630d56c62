"""A report on the design of a solved game. docs/reference/analysis.md defines each measure."""

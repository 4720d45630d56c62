"""A report on the design of a solved game. docs/report.md defines each measure."""

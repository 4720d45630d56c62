"""Compare a table that anyone wrote with a solution."""

from zermelo.tools.comparing.records import Comparison, Fault
from zermelo.tools.comparing.rows import compare_table

__all__ = ["Comparison", "Fault", "compare_table"]

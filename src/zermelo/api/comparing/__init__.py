"""Compare a table that anyone wrote with a solution."""

from zermelo.api.comparing.records import Comparison, Fault
from zermelo.api.comparing.rows import compare_table

__all__ = ["Comparison", "Fault", "compare_table"]

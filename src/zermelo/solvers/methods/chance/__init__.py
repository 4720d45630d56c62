"""Games with chance: proved bounds in floats, or exact fractions. See docs/internals/theory.md."""

"""Games with chance: proved bounds in floats, or exact fractions. docs/chance.md has the proofs."""

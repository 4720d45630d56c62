"""The default search: alpha-beta with null windows and a transposition table, on every core."""

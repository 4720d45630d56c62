"""The best move, or the value, over two fields of a position."""

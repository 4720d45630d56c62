"""Finding the positions: by sorting, by a dense index, or by hashing."""

"""What can be learnt from a solved game."""

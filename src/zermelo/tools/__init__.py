"""What is built on a solution: reports, grades, play, the explorer and the odds of a match."""

"""The odds of a title match. Only a match with styles needs the solver."""

"""The explorer: one front end, served from a solution or exported with its positions."""

"""Solving a tier that has moves inside it, in a game without chance."""

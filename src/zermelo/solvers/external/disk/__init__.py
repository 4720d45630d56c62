"""Solving in pieces on disk, so that a game may pass memory and the work may be resumed."""

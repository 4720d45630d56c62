"""Solving in pieces: on disk, and on a cluster."""

"""Sprague-Grundy values of impartial games."""

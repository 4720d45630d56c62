"""Giving one tier its values, once the later tiers have theirs."""

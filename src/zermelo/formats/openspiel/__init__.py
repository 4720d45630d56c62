"""OpenSpiel's games as ours, and our solutions as its policies. It is imported only when used."""

PREFIX = "openspiel:"

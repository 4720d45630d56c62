"""How far an agent is from perfect play."""

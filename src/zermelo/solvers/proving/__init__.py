"""What a solve asks of `proof`: the user's symmetry and hooks, and tables that were stored."""

"""Two-player games of one simultaneous move, given as matrices of payoffs."""

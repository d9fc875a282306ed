"""Any finite zero-sum game with simultaneous moves, chance and cycles (Shapley 1953)."""

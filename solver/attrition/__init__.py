"""Zero-sum stochastic games in which two counters run down, solved with a proven error bound."""

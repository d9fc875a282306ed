"""Live play: a line or a request becomes an `Order`, which a `Session` checks, plays, saves and shows."""

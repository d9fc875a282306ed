"""What a character should do, and why: moves, challenges, attacks from outside and printable cards."""

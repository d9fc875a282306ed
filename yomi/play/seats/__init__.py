"""A seat for each player: who may sit there, what they may know, and play between two people."""

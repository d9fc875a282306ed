"""A whole fight at the table: a party, its foes, turns, and the brawls among them."""

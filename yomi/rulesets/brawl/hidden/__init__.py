"""A brawl in which one fighter does not know who owns the ties."""

"""A war of attrition in which one player does not know who wins some pairs of actions."""

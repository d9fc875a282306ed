"""Tabletop fights, solved. The names in `__all__` are the public interface."""

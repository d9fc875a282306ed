"""The mistakes a caller of the solver can make."""


class GameError(ValueError):
    """The input is not a game that can be solved; the message says what to mend."""

"""The mistakes a caller of the solver can make."""


class GameError(ValueError):
    """The input is not a game that can be solved; the message says what to mend."""


class GameTooLargeError(GameError):
    """The game is past a stated limit; the message says what can be done instead."""

    def __init__(self, problem: str, mend: str) -> None:
        super().__init__(problem, mend)
        self.problem = problem
        """The message without its advice, for a front end that has its own."""

    def __str__(self) -> str:
        return " ".join(self.args)


class GameFileError(GameError):
    """The text of a game file is at fault."""

    def __init__(self, problem: str, line: int) -> None:
        super().__init__(problem, line)
        self.problem = problem
        self.line = line

    def __str__(self) -> str:
        return f"line {self.line}: {self.problem}"

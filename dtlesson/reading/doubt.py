"""The question that is raised when a value can be read in two ways, or in none."""


class Doubt(Exception):
    """The caller adds the column's name and the row."""

    def __init__(self, value: str, problem: str) -> None:
        self.value, self.problem = value, problem

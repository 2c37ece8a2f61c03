"""The question that is raised when a value can be read in two ways, or in none."""


class Doubt(Exception):
    """`at` is the value's label in its Series. The caller adds the column, the row and the cell."""

    def __init__(self, at: int, problem: str) -> None:
        self.at, self.problem = at, problem

"""The assignment problem, by the Hungarian method (Kuhn 1955) with shortest augmenting paths."""

import numpy as np

from solver.arrays import Floats


def best_assignment(gains: Floats) -> list[tuple[int, int]]:
    """As many pairs of a row and a column as there can be, none used twice, with the greatest total gain."""
    rows, columns = gains.shape
    if rows > columns:
        return sorted((row, column) for column, row in best_assignment(gains.T))
    row_price, column_price = np.zeros(rows), np.zeros(columns + 1)
    holder = np.full(columns + 1, -1)  # The last column stands for the row that is being placed.
    for row in range(rows):
        holder[columns], column = row, columns
        slack, came_from = np.full(columns, np.inf), np.zeros(columns, np.intp)
        seen = np.zeros(columns + 1, np.bool_)
        while holder[column] >= 0:
            seen[column] = True
            through = -gains[holder[column]] - row_price[holder[column]] - column_price[:-1]
            shorter = ~seen[:-1] & (through < slack)
            slack[shorter], came_from[shorter] = through[shorter], column
            column = int(np.where(seen[:-1], np.inf, slack).argmin())
            step = slack[column]
            row_price[holder[seen]] += step
            column_price[seen] -= step
            slack -= step
        while column < columns:
            holder[column], column = holder[came_from[column]], came_from[column]
    return sorted((row, column) for column, row in enumerate(holder[:-1].tolist()) if row >= 0)

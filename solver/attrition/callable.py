"""Makes the package's plain Python functions callable from kernels. Import it for that effect."""

import solver.matrix.kernels  # noqa: F401
from solver.attrition import game, table
from solver.jit import shared

for _function in (
    table.locate_recent,
    game.run_out_score,
    game.relative_payoffs,
    game.relative_row,
    table.diagonal,
    table.triangle,
    table.locate,
):
    shared(_function)

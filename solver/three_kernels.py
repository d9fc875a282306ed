"""Makes the closed form of `solver.three` callable from kernels. Import it for that effect."""

from solver import three
from solver.jit import shared

for _function in (
    three.opposed,
    three.guarantee,
    three.crossing,
    three.crossings,
    three.full_mix,
    three.blend_guarantee,
    three.edge_guarantee,
    three.value,
    three.candidates,
    three.preferred,
):
    shared(_function)

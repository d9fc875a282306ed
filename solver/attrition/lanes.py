"""Eight floats that kernels can compute with as if they were one.

numba does not vectorise loops as irregular as ours, so this adds a type that is an LLVM vector. LLVM
maps it to whatever the processor has: one AVX-512 register, two AVX2 or four NEON ones. Lanes support
+, -, *, /, abs, min and max, with each other and with floats. They exist only inside kernels.
"""

import operator
from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import types
from numba.extending import intrinsic, lower_builtin, models, register_model, type_callable

from solver.arrays import Floats
from solver.attrition.table import LANES
from solver.jit import private, shared

Lanes = Any
"""To a type checker lanes are anything, so that functions written for floats accept them."""

_VECTOR = ir.VectorType(ir.DoubleType(), LANES)
_LANE = ir.IntType(32)


class _LanesType(types.Type):  # type: ignore[misc]
    def __init__(self) -> None:
        super().__init__("Lanes")


class _LanesModel(models.PrimitiveModel):  # type: ignore[misc]
    def __init__(self, manager: Any, kind: Any) -> None:
        super().__init__(manager, kind, _VECTOR)


register_model(_LanesType)(_LanesModel)
_lanes = _LanesType()


def _as_vector(builder: Any, value: Any) -> Any:
    if value.type == _VECTOR:
        return value
    first = builder.insert_element(ir.Constant(_VECTOR, None), value, _LANE(0))
    return builder.shuffle_vector(first, first, ir.Constant(ir.VectorType(_LANE, LANES), None))


def _address(context: Any, builder: Any, kind: Any, floats: Any, index: Any) -> Any:
    """`floats` is an array, or a pointer to its data."""
    data = (
        context.make_array(kind)(context, builder, floats).data if isinstance(kind, types.Array) else floats
    )
    return builder.bitcast(builder.gep(data, [index]), _VECTOR.as_pointer())


def _source(floats: Any) -> Any:
    return floats if isinstance(floats, types.Array) else types.CPointer(types.float64)


def _load(_: Any, floats: Any, index: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return builder.load(_address(context, builder, floats, *args), align=8)

    return _lanes(_source(floats), types.intp), emit


def _store(_: Any, floats: Any, index: Any, value: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, args: Any) -> None:
        builder.store(args[2], _address(context, builder, floats, args[0], args[1]), align=8)

    return types.void(_source(floats), types.intp, _lanes), emit


def _spread(_: Any, value: Any) -> Any:
    return _lanes(types.float64), lambda context, builder, signature, args: _as_vector(builder, args[0])


def _lane(_: Any, lanes: Any, index: Any) -> Any:
    return types.float64(_lanes, types.intp), lambda c, builder, s, args: builder.extract_element(*args)


load: Callable[[Floats, int], Lanes] = intrinsic(_load)
"""The lanes that start at an index of a flat array. Bounds are not checked."""
store: Callable[[Floats, int, Lanes], None] = intrinsic(_store)
spread: Callable[[float], Lanes] = intrinsic(_spread)
"""One float in every lane."""
lane: Callable[[Lanes, int], float] = intrinsic(_lane)

if private("numba.core.base", "BaseContext.make_array") is None:
    # The public way to an array's data makes a slightly slower kernel.
    _load_at, _store_at = intrinsic(_load), intrinsic(_store)
    load = shared(lambda array, index: _load_at(array.ctypes, index))
    store = shared(lambda array, index, value: _store_at(array.ctypes, index, value))


def _define(function: Any, arity: int, build: Callable[..., Any]) -> None:
    """Make `function` work on lanes, as the LLVM instructions that `build` emits."""

    def typer(_: Any) -> Any:
        def match(*kinds: Any) -> Any:
            fits = len(kinds) == arity and _lanes in kinds and set(kinds) <= {_lanes, types.float64}
            return _lanes if fits else None

        return (lambda x: match(x)) if arity == 1 else (lambda x, y: match(x, y))

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return build(builder, *(_as_vector(builder, arg) for arg in args))

    type_callable(function)(typer)
    mixed = [(_lanes, types.float64), (types.float64, _lanes)] if arity == 2 else []
    for kinds in [(_lanes,) * arity, *mixed]:
        lower_builtin(function, *kinds)(emit)


def _absolute(builder: Any, x: Any) -> Any:
    bits = ir.VectorType(ir.IntType(64), LANES)
    unsigned = builder.and_(builder.bitcast(x, bits), ir.Constant(bits, [2**63 - 1] * LANES))
    return builder.bitcast(unsigned, _VECTOR)


_FUSE = ("contract",)
_define(operator.add, 2, lambda builder, x, y: builder.fadd(x, y, flags=_FUSE))
_define(operator.sub, 2, lambda builder, x, y: builder.fsub(x, y, flags=_FUSE))
_define(operator.mul, 2, lambda builder, x, y: builder.fmul(x, y, flags=_FUSE))
_define(operator.truediv, 2, lambda builder, x, y: builder.fdiv(x, y))
_define(operator.neg, 1, lambda builder, x: builder.fneg(x))
_define(abs, 1, _absolute)
_define(min, 2, lambda builder, x, y: builder.select(builder.fcmp_ordered("<", x, y), x, y))
_define(max, 2, lambda builder, x, y: builder.select(builder.fcmp_ordered(">", x, y), x, y))

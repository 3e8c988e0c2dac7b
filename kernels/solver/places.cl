// What generated formulas may ask about a `point` or a `mode`. The host defines MASKED, POINTS and FACES.
//
// Without a mask a point is a cell. With one, `mesh` has the rows of engine/device/sparse/mesh.hpp.

#include "kernels/core/grid.cl"

#if MASKED
#define MESH(row) mesh[(size_t)(row)*POINTS + point]
#define OWN_CELL MESH(0)
#define IS_OPEN(side) (MESH(2 + (side)) >= 0)
#define BESIDE(side) (IS_OPEN(side) ? MESH(2 + (side)) : point)
#define FACE(axis) (MESH(1) + ((axis) > 0 && IS_OPEN(1)) + ((axis) > 1 && IS_OPEN(3)))
#define REACH(side) (IS_OPEN(side) ? 1 : (~MESH(2 + (side)) & 0x7fff) * REAL(0x1p-14))
#define AREA(side) (IS_OPEN(side) ? 0 : (~MESH(2 + (side)) >> 15) * REAL(0x1p-14))
#else
#define OWN_CELL point
#endif

// In an array with POINTS values to a row.
#define VALUE(array, row, place) array[(size_t)(row)*POINTS + (place)]

// From the sums and the largest sizes that reduce.cl leaves in `totals`, four to a result.
#define MEAN(slot) (totals[(slot) / 4 * 8 + (slot) % 4] / (MASKED ? POINTS : BOX_CELLS))
#define LARGEST(slot) copysign(totals[(slot) / 4 * 8 + (slot) % 4 + 4], MEAN(slot))

// (−1)^i along each of the axes, which are bits.
INLINE real alternation(index_t cell, uint axes) {
    uint sum = 0;
    UNROLLED(axis, 3) sum += (axes >> axis & 1) * index_along(cell, axis);
    return sum % 2 == 0 ? 1 : -1;
}

// Out of line, so that the unrolled transforms around it stay small.
__attribute__((noinline)) real slow_power(real base, real exponent) {
    return pow(base, exponent);
}

INLINE real power_of_wave(real base, real exponent) {
    return exponent == 0 ? 1 : exponent == 1 ? base : slow_power(base, exponent);
}

// What generated formulas may ask about a cell or a mode. Its macros come from space_macros() in
// engine/solver/problem/space.cpp. With a mask or maps, `mesh` is that of engine/device/stencil/mesh.hpp.
//
// A `point` is the number of a cell in this rank's slab. A slab gets the GHOST_PLANES on either side of it
// from its neighbours, in an array of their own.

#include "kernels/core/grid.cl"

#ifndef GHOST_PLANES
#define GHOST_PLANES 1
#endif
#define ALL_AXES 7
#define LAST_AXIS (AXES == 3 ? 2 : 1)
#define PLANE_CELLS ((index_t)NX * (AXES == 3 ? NY : 1))
#define OWN_PLANES ((int)(CELLS / PLANE_CELLS))
#define FIRST_PLANE ((int)(FIRST_CELL / PLANE_CELLS))
#define SIZE_ALONG(axis) ((axis) == 0 ? NX : (axis) == 1 ? NY : NZ)
#define WALL_ALONG(axis) ((axis) == 0 ? WALL_X : (axis) == 1 ? WALL_Y : WALL_Z)

// In an array with a row of cells for each field or slot.
#define VALUE(array, row, point) array[(size_t)(row)*CELLS + (point)]
// The flags of a cell have a field for each face and one for the cell. Each is 0 where that is closed or
// outside.
#if CUT_CELLS
typedef uint flags_t;
#define FACE_BITS (AXES == 3 ? 4 : 6)
#define CELL_FIELD(flags) ((uint)(flags) >> 24)
#else
typedef uchar flags_t;
#define FACE_BITS 1
#define CELL_FIELD(flags) ((flags)&64)
#endif
#define FACE_IN_PLACE(flags, side) ((flags) & ((1 << FACE_BITS) - 1) << FACE_BITS * (side))
#define FLAGS_OF(cell) ((global const flags_t*)mesh)[cell]
#define IS_INSIDE(point) (!MASKED || CELL_FIELD(FLAGS_OF(FIRST_CELL + (point))) != 0)

// The maps follow the flags and the crossings, and then come the weights of the cells and the tables.
#define MAP_OF(number, cell) \
    ((global const real*)((global const uint*)mesh + FIRST_MAP))[(number) * ((ulong)NX * NY * NZ) + (cell)]
#define TABLE_ENTRY(place) MAP_OF(MAPS + WEIGHTED, (int)(place))
#define WEIGHT_OF(point) (WEIGHTED ? MAP_OF(MAPS, FIRST_CELL + (point)) : 1)

// A cell, by its indices in the box. One in the halo of a tile may lie beyond the box.
typedef struct {
    int x, y, z;
    uint may_leave;  // A bit for each axis along which it may do so.
    int flags;       // Of a mask.
} Place;

INLINE Place place_of_point(index_t point, global const uchar* mesh) {
    const Place at = {index_along(point, 0), index_along(point, 1), index_along(point, 2), 0,
                      MASKED ? FLAGS_OF(FIRST_CELL + point) : 0};
    return at;
}

INLINE int index_of(Place at, int axis) {
    return axis == 0 ? at.x : axis == 1 ? at.y : at.z;
}

// The index so many cells further on, within one period of the box, which between walls includes its mirror
// image. A halo is at most 24 cells wide, and the index for any place beyond that only has to be valid.
INLINE int in_period(Place at, int axis, int cells) {
    const int period = (WALL_ALONG(axis) ? 2 : 1) * SIZE_ALONG(axis);
    const int i = index_of(at, axis) + cells;
    const bool in_halo = (at.may_leave >> axis & 1) != 0;
    if (period == 1) return 0;
    if (!in_halo && cells == 0) return i;
    if (period < 32) return (i + 32 * period) % period;
    if ((in_halo || cells < 0) && i < 0) return i + period;
    if (!in_halo && (cells < 0 || (WALL_ALONG(axis) && SIZE_ALONG(axis) >= 32))) return i;
    return i < period ? i : in_halo ? min(i - period, period - 1) : i - period;
}

// The index of the cell that stands for that one, or of the face that stands for its upper face.
INLINE int source_index(Place at, int axis, int cells, bool is_flux) {
    const int i = in_period(at, axis, cells);
    const int size = SIZE_ALONG(axis);
    if (!WALL_ALONG(axis) || ((at.may_leave >> axis & 1) == 0 && cells == 0)) return i;
    return is_flux ? max(min(i, 2 * size - 2 - i), 0) : min(i, 2 * size - 1 - i);
}

INLINE ulong cell_in_box(Place at) {
    return ((ulong)source_index(at, 2, 0, false) * NY + source_index(at, 1, 0, false)) * NX +
           source_index(at, 0, 0, false);
}

// The value of an array so many cells further on is a sign times that at an address. `flux_axes` has a bit
// for each axis along which it is a flux, which is reversed beyond a wall and 0 on it.
INLINE real sign_at(Place at, int axis, int cells, uint flux_axes) {
    real sign = 1;
    UNROLLED(each, 3) {
        const int i = in_period(at, each, each == axis ? cells : 0);
        if ((flux_axes >> each & 1) != 0 && i >= SIZE_ALONG(each))
            sign *= i < 2 * SIZE_ALONG(each) - 1 ? -1 : 0;
    }
    return sign;
}

INLINE global const real* address_of(global const real* values, global const real* ghosts, Place at, int axis,
                                     int cells, uint flux_axes) {
    int index[3];
    UNROLLED(each, 3)
    index[each] = source_index(at, each, each == axis ? cells : 0, (flux_axes >> each & 1) != 0);
    if (!SLAB) return values + (((index_t)index[2] * NY + index[1]) * NX + index[0]);
    // The ranks pass their planes round a periodic axis.
    const int plane = (WALL_ALONG(LAST_AXIS) ? index[LAST_AXIS]
                                             : index_of(at, LAST_AXIS) + (axis == LAST_AXIS ? cells : 0)) -
                      FIRST_PLANE;
    const int ghost = clamp(GHOST_PLANES + (plane < 0 ? plane : plane - OWN_PLANES), 0, 2 * GHOST_PLANES - 1);
    const index_t within = (AXES == 3 ? (index_t)index[1] * NX : 0) + index[0];
    return (plane >= 0 && plane < OWN_PLANES ? values + plane * PLANE_CELLS : ghosts + ghost * PLANE_CELLS) +
           within;
}

INLINE real value_at(global const real* values, global const real* ghosts, Place at, int axis, int cells,
                     uint flux_axes) {
    return sign_at(at, axis, cells, flux_axes) * *address_of(values, ghosts, at, axis, cells, flux_axes);
}

// A side is twice its axis, plus 1 for the upper one.
INLINE bool is_open(Place at, int side) {
    if (MASKED) return FACE_IN_PLACE(at.flags, side) != 0;
    return index_of(at, side / 2) != (side % 2 == 0 ? 0 : SIZE_ALONG(side / 2) - 1);
}

INLINE real face_weight(Place at, int side) {
    return CUT_CELLS ? FACE_IN_PLACE(at.flags, side) * (REAL(2.0) / (1 << FACE_BITS * (side + 1))) : 1;
}

// Newton's method makes a quick reciprocal exact, without the branch that a GPU's division has.
INLINE real per_cell_weight(Place at) {
    if (!CUT_CELLS) return 1;
    const int weight = max((int)CELL_FIELD(at.flags), 1);
    if (GROUP == 1) return 128 / (real)weight;
    real inverse = native_recip((float)weight);
    UNROLLED(round, (DOUBLE ? 2 : 1)) inverse = fma(fma(-inverse, (real)weight, 1), inverse, inverse);
    return 128 * inverse;
}

// The reach and the area of a closed face of a mask.
INLINE cplx crossing_of(Place at, int side, global const uchar* mesh) {
    if (!EDGES) return (cplx)(REAL(0.5), 1);
    const ulong cells = (ulong)NX * NY * NZ;
    const uint bits = ((global const uint*)mesh)[FIRST_CROSSING + side * cells + cell_in_box(at)];
    return (cplx)(bits & 0xffff, bits >> 16) * REAL(0x1p-14);
}

INLINE real map_value(Place at, int number, global const uchar* mesh) {
    return MAP_OF(number, cell_in_box(at));
}

// From the sums and the largest sizes that reduce.cl leaves in `totals`, four to a result.
#define MEAN(slot) (totals[(slot) / 4 * 8 + (slot) % 4] / DOMAIN_WEIGHT)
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

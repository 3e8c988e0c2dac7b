// The levels of a multigrid (engine/device/multigrid/multigrid.hpp). Each is a network of nodes, with
//
//     (A x)ᵢ = leakᵢ xᵢ + Σ linkᵢⱼ (xᵢ − xⱼ).
//
// The finest level has a node for each cell of each of the COMPONENTS, and its links follow from the grid.
// The nodes of all others are numbered in one series, and each has a list of links. SIZE_X, SIZE_Y and SIZE_Z
// are the cells of this rank. The grid is periodic, and a wall is a link of 0.

#include "kernels/core/grid.cl"
#include "kernels/core/reduce.cl"

#define GRID_CELLS (SIZE_X * SIZE_Y * SIZE_Z)
#define FINE_NODES (GRID_CELLS * COMPONENTS)

// The arrays of the finest level, or those of all the others. A parent is a node of the next level, or −1.
// The members of a parent form a chain, which ends in −1.
#define LEVEL_ARGUMENTS(name)                                                                               \
    global real *name##_links, global real *name##_reals, global int *name##_ints, global int *name##_ends, \
        int name##_room

typedef struct {
    bool is_fine;
    global real *link, *leak;
    global real* inverse;  // Of the diagonal, or 0.
    global real *x, *y, *b;
    global int *parent, *next_member;
    global int *first_member, *first_link, *link_count, *link_end;
} Level;

// The finest level's links are the rows of its stencil: one for each axis, and then the leaks.
INLINE Level level_of(bool is_fine, global real* links, global real* reals, global int* ints,
                      global int* ends, size_t room) {
    const Level level = {is_fine,
                         links,
                         is_fine ? links + AXES * room : reals + 4 * room,
                         reals,
                         reals + room,
                         reals + 2 * room,
                         reals + 3 * room,
                         ints,
                         ints + room,
                         ints + 2 * room,
                         ints + 3 * room,
                         ints + 4 * room,
                         ends};
    return level;
}
#define FINE level_of(true, fine_links, fine_reals, fine_ints, fine_ends, FINE_NODES)
#define COARSE level_of(false, coarse_links, coarse_reals, coarse_ints, coarse_ends, coarse_room)
#define LEVELS LEVEL_ARGUMENTS(fine), LEVEL_ARGUMENTS(coarse)

// From a node of the finest level to the next one on each side.
typedef struct {
    int to[2 * AXES];
} Offsets;

INLINE Offsets offsets_at(int node) {
    Offsets offsets;
    UNROLLED(axis, AXES) {
        const int size = axis == 0 ? SIZE_X : axis == 1 ? SIZE_Y : SIZE_Z;
        const int stride = axis == 0 ? 1 : axis == 1 ? SIZE_X : SIZE_X * SIZE_Y;
        const int index = (uint)node / stride % size;
        offsets.to[2 * axis] = index > 0 ? -stride : (size - 1) * stride;
        offsets.to[2 * axis + 1] = index + 1 < size ? stride : (1 - size) * stride;
    }
    return offsets;
}

// Runs a statement for each `link` of a node, which leads to the node `other`. `offsets` must be at hand.
#define FOR_LINKS(level, node, ...)                                                                        \
    if ((level).is_fine) {                                                                                 \
        UNROLLED(side, 2 * AXES) {                                                                         \
            const int other = (node) + offsets.to[side];                                                   \
            const real link = ((level).link + (size_t)(side / 2) * FINE_NODES)[side % 2 ? (node) : other]; \
            __VA_ARGS__;                                                                                   \
        }                                                                                                  \
    } else {                                                                                               \
        for (int at = (level).first_link[node], last = at + (level).link_count[node]; at < last; ++at) {   \
            const int other = (level).link_end[at];                                                        \
            const real link = (level).link[at];                                                            \
            __VA_ARGS__;                                                                                   \
        }                                                                                                  \
    }

#define FOR_MEMBERS(member, level, coarse, node) \
    for (int member = (coarse).first_member[node]; member >= 0; member = (level).next_member[member])

// Runs a statement for each `node` of the finest level, with its `offsets`. On a GPU a work-item has one
// node. On a CPU it has a row, whose inner part becomes vectors.
#if GROUP > 1
#define FOR_FINE_NODES(...)                       \
    const int node = get_global_id(0);            \
    if (node < FINE_NODES) {                      \
        const Offsets offsets = offsets_at(node); \
        __VA_ARGS__;                              \
    }
#else
#define FOR_FINE_NODES(...)                                                               \
    const int row = get_global_id(0) * SIZE_X;                                            \
    for (int node = row; node < row + SIZE_X; node += max(SIZE_X - 1, 1)) {               \
        const Offsets offsets = offsets_at(node);                                         \
        __VA_ARGS__;                                                                      \
    }                                                                                     \
    const Offsets offsets = offsets_at(row + 1);                                          \
    _Pragma("clang loop vectorize(assume_safety)") for (int i = 1; i < SIZE_X - 1; ++i) { \
        const int node = row + i;                                                         \
        __VA_ARGS__;                                                                      \
    }
#endif

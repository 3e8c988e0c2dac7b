// Which member of a family is the largest in each cell, as kernels/device/shapes/labelling.cl takes it: twice
// its number from 1, plus 1 where it is above `core`. It is 0 where none is above `least`. A sparse
// family has `labels`.

#include "kernels/core/grid.cl"

kernel void find_owners(global int* restrict owners, global const real* restrict fields,
                        global const real* restrict labels, int first, int count, real least, real core) {
    const index_t cell = get_global_id(0);
    if (cell >= CELLS) return;
    int owner = 0;
    for (int i = 0; i < count; ++i) {
        const real u = fields[(first + i) * CELLS + cell];
        owner = u > least ? i + 1 : owner;
        least = fmax(least, u);
    }
    if (labels != 0 && owner > 0) owner = (int)labels[(owner - 1) * (size_t)CELLS + cell];
    owners[cell] = 2 * owner + (least > core ? 1 : 0);
}

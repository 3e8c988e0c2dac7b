// Which member of a family is the largest in each cell, counted from 1; or 0 where none is above `least`.

#include "kernels/core/grid.cl"

kernel void find_owners(global float* restrict owners, global const real* restrict fields, int first,
                        int count, real least) {
    const index_t cell = get_global_id(0);
    if (cell >= CELLS) return;
    int owner = 0;
    for (int i = 0; i < count; ++i) {
        const real u = fields[(first + i) * CELLS + cell];
        owner = u > least ? i + 1 : owner;
        least = fmax(least, u);
    }
    owners[cell] = owner;
}

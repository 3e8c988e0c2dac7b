// The extremes of one array of cells.

#include "kernels/core/grid.cl"
#include "kernels/core/reduce.cl"

// Maxima: u and −u. The NaN outside a mask is never the greater.
kernel void find_extremes(global Totals* groups, global const real* restrict values) {
    local Totals shared[GROUP];
    Tally tally = empty_tally();
    FOR_SHARE(i, CELLS) add_to(&tally, 0, (real4)(values[i], -values[i], 0, 0));
    finish_group(tally, shared, groups);
}

// Compares the least argument of the logarithms at each point with that of the iterate before.

#include "kernels/core/grid.cl"
#include "kernels/core/reduce.cl"

// Maxima: −a, and |ln(a/b)| where neither counts as less than `lowest`. The NaN outside a mask is never the
// greater.
kernel void compare_arguments(global Totals* groups, global const real* restrict a,
                              global const real* restrict b, real lowest) {
    local Totals shared[GROUP];
    Tally tally = empty_tally();
    FOR_SHARE(i, CELLS) {
        const real ratio = fmax(a[i], lowest) / fmax(b[i], lowest);
        add_to(&tally, 0, (real4)(-a[i], fabs(log(ratio)), 0, 0));
    }
    finish_group(tally, shared, groups);
}

// Combines the groups of a reduction, for totals that stay on the device.

#include "kernels/core/reduce.cl"

kernel void add_up_groups(global const Totals* groups, int count, global Totals* results, int place) {
    local Totals shared[GROUP];
    Tally tally = empty_tally();
    FOR_SHARE(i, count) add_to(&tally, groups[i].sum, groups[i].top);
    finish_group(tally, shared, results + place);
}

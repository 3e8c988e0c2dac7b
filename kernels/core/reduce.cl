// Four sums and four maxima over many values, in an order that depends on the grid and the device alone.
//
// A kernel of GROUP items per group gathers its share into a Tally and ends with finish_group(). The host
// (engine/device/fft/reduction.hpp) then combines the groups.

#include "kernels/core/grid.cl"

typedef struct {
    real4 sum;
    real4 top;
} Totals;

typedef struct {
    Totals totals;
    real4 lost;  // Kahan's compensation, which keeps long sums accurate in single precision.
} Tally;

// Member by member, since Mesa's rusticl drops a constant initialiser of a nested struct.
INLINE Tally empty_tally(void) {
    Tally tally;
    tally.totals.sum = 0;
    tally.totals.top = -INFINITY;
    tally.lost = 0;
    return tally;
}

INLINE void add_to(Tally* tally, real4 terms, real4 candidates) {
    const real4 corrected = terms - tally->lost;
    const real4 sum = tally->totals.sum + corrected;
    tally->lost = (sum - tally->totals.sum) - corrected;
    tally->totals.sum = sum;
    tally->totals.top = select(tally->totals.top, candidates, isgreater(candidates, tally->totals.top));
}

// This work-item's share of 0 … count − 1. Each of so many groups takes one stretch.
#define FOR_SHARE_OF(i, count, group, groups)                                     \
    for (index_t stretch = ((count) + (groups)-1) / (groups),                     \
                 end = min((index_t)(count), (index_t)(((group) + 1) * stretch)), \
                 i = (group)*stretch + get_local_id(0);                           \
         i < end; i += GROUP)
#define FOR_SHARE(i, count) FOR_SHARE_OF(i, count, get_group_id(0), get_num_groups(0))

// The result is meant for item 0.
INLINE Totals group_totals(Tally tally, local Totals* shared) {
    const uint item = get_local_id(0);
    shared[item] = tally.totals;
    for (uint distance = GROUP / 2; distance > 0; distance /= 2) {
        barrier(CLK_LOCAL_MEM_FENCE);
        if (item < distance) {
            shared[item].sum += shared[item + distance].sum;
            shared[item].top = fmax(shared[item].top, shared[item + distance].top);
        }
    }
    return shared[item];
}

INLINE void finish_group(Tally tally, local Totals* shared, global Totals* groups) {
    const Totals totals = group_totals(tally, shared);
    if (get_local_id(0) == 0) groups[get_group_id(0)] = totals;
}

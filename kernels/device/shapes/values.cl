// The distribution of one field's values, which start at `first` in their buffer. The host defines MOST_BINS.

#include "kernels/core/grid.cl"
#include "kernels/core/reduce.cl"
#include "kernels/device/shapes/runs.cl"

#define FIELD_ARGUMENTS global const real *restrict buffer, ulong4 extent
#define VALUES (buffer + extent.x)
#define COUNT ((index_t)extent.y)

INLINE void tally_value(real value, real4 levels, real* terms, real* candidates) {
    const bool is_finite = fabs(value) < INFINITY;
    const bool first = is_finite && value > levels.x;
    const bool second = is_finite && value > levels.y;
    terms[0] = first ? 1 : 0;
    terms[1] = second ? 1 : 0;
    terms[2] = first ? value : 0;
    terms[3] = second ? value : 0;
    candidates[0] = is_finite ? value : -INFINITY;
    candidates[1] = is_finite ? -value : -INFINITY;
    candidates[2] = fabs(value);
    candidates[3] = 0;
}

// Sums: the counts above two levels, and the sums of those values. Maxima: u, −u, and |u| with any infinity.
kernel void tally_values(global Totals* groups, FIELD_ARGUMENTS, real4 levels) {
    local Totals shared[GROUP];
    Tally tally = empty_tally();
    TALLY_SHARE_OF(&tally, i, COUNT, get_group_id(0), get_num_groups(0),
                   tally_value(VALUES[i], levels, terms, candidates))
    finish_group(tally, shared, groups);
}

kernel void total_squares(global Totals* groups, FIELD_ARGUMENTS, real centre) {
    local Totals shared[GROUP];
    Tally tally = empty_tally();
    TALLY_SHARE_OF(&tally, i, COUNT, get_group_id(0), get_num_groups(0),
                   UNROLLED(k, 4) candidates[k] = terms[k] =
                       k > 0 || isnan(VALUES[i]) ? 0 : (VALUES[i] - centre) * (VALUES[i] - centre))
    finish_group(tally, shared, groups);
}

kernel void count_bins(volatile global uint* counts, FIELD_ARGUMENTS, real low, real width, int bins) {
    local uint own[MOST_BINS];
    for (int bin = get_local_id(0); bin < bins; bin += GROUP) own[bin] = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    FOR_SHARE(i, COUNT) {
        const real place = (VALUES[i] - low) / width * bins;
        if (isnan(place)) continue;
        const int bin = (int)(place < 0 ? 0 : place < bins ? place : bins - 1);
        GROUP > 1 ? atomic_inc(own + bin) : own[bin]++;
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int bin = get_local_id(0); bin < bins; bin += GROUP) {
        if (own[bin] > 0) atomic_add(counts + bin, own[bin]);
    }
}

// NaN is in neither phase.
INLINE bool is_in_phase(real value, real level, int above) {
    return above ? value > level : value <= level;
}

kernel void mark_phase(global uint* restrict marks, FIELD_ARGUMENTS, Box box, real level, int above) {
    const uint word = get_global_id(0);
    if (word >= WORDS(box)) return;
    global const real* values = VALUES + first_cell_of(word, box);
    uint bits = 0;
    for (int i = 0; i < cells_of(word, box); ++i) bits |= (uint)is_in_phase(values[i], level, above) << i;
    marks[word] = bits;
}

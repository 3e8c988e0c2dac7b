// Four sums and four maxima over many values, in an order that depends on the grid and the device alone.
//
// A kernel of GROUP items per group gathers its share into a Tally and ends with finish_group(). The host
// (engine/device/fft/reduction.hpp) then combines the groups.

#include "kernels/core/precision.cl"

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

// Adds this work-item's share to a tally. `figures` is a statement that sets four `terms` and four
// `candidates` for the value i.
#if GROUP > 1
#define TALLY_SHARE_OF(tally, i, count, group, groups, figures) \
    FOR_SHARE_OF(i, count, group, groups) {                     \
        real terms[4], candidates[4];                           \
        figures;                                                \
        add_to(tally, vload4(0, terms), vload4(0, candidates)); \
    }
#else
// A CPU works out a block of values in its vectors, and then adds them up.
#define BLOCK 128
#define TALLY_SHARE_OF(tally, i, count, group, groups, figures)                                             \
    FOR_SHARE_OF(block, ((count) + BLOCK - 1) / BLOCK, group, groups) {                                     \
        const size_t block_start = (size_t)block * BLOCK;                                                   \
        const int size = (count) % BLOCK == 0 ? BLOCK : min((size_t)BLOCK, (count)-block_start);            \
        real found[8][BLOCK];                                                                               \
        _Pragma("clang loop vectorize(assume_safety) interleave_count(1)") for (int j = 0; j < size; ++j) { \
            const size_t i = block_start + j;                                                               \
            real terms[4], candidates[4];                                                                   \
            figures;                                                                                        \
            UNROLLED(k, 4) found[k][j] = terms[k], found[4 + k][j] = candidates[k];                         \
        }                                                                                                   \
        real terms[4], candidates[4];                                                                       \
        UNROLLED(k, 4)                                                                                      \
        terms[k] = sum_of(found[k], size), candidates[k] = largest_of(found[4 + k], size, false);           \
        add_to(tally, vload4(0, terms), vload4(0, candidates));                                             \
    }

INLINE real sum_of(const real* values, int count) {
    REALS(8) lanes = 0;
    for (int i = 0; i < count / 8; ++i) lanes += vload8(i, values);
    const real4 folded = lanes.lo + lanes.hi;
    real sum = (folded.x + folded.y) + (folded.z + folded.w);
    for (int i = count / 8 * 8; i < count; ++i) sum += values[i];
    return sum;
}

// NaN is never the greater.
INLINE real largest_of(const real* values, int count, bool by_size) {
    REALS(8) lanes = -INFINITY;
    for (int i = 0; i < count / 8; ++i) {
        const REALS(8) next = vload8(i, values);
        lanes = next > lanes ? next : lanes;
        if (by_size) lanes = -next > lanes ? -next : lanes;
    }
    const real4 folded = lanes.lo > lanes.hi ? lanes.lo : lanes.hi;
    real largest = fmax(fmax(folded.x, folded.y), fmax(folded.z, folded.w));
    for (int i = count / 8 * 8; i < count; ++i)
        largest = fmax(largest, by_size ? fabs(values[i]) : values[i]);
    return largest;
}
#endif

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

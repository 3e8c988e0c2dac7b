// What the Krylov solvers (engine/solver/problem/krylov.hpp) share. Their scalars stay on the device.
//
// An update follows a reduction. Each of its groups adds up the inner products, works out the next scalars
// from the last, and updates its share of the vectors. The two sets of scalars take turns, so that no group
// reads what another writes. Once there is a verdict, an update changes nothing. No kernel depends on the
// grid.

#include "kernels/core/reduce.cl"

// As in engine/solver/problem/failure.hpp.
enum { UNDECIDED = -1, CONVERGED, BLEW_UP };

typedef struct {
    real verdict;
    real iterations;
    real excess;  // The square of the residual, over that which would do.
    real unused;
    real kept[12];  // For the method's own use.
} Scalars;

// `turn` counts the updates of a solve, and `size` the numbers in a vector.
#define UPDATE_ARGUMENTS                                                                                   \
    global const Totals *restrict groups, int group_count, global Scalars *both, int turn, real tolerance, \
        ulong size

INLINE real4 products_of(global const Totals* groups, int count, local Totals* shared) {
    Tally tally = empty_tally();
    for (int i = get_local_id(0); i < count; i += GROUP) add_to(&tally, groups[i].sum, 0);
    group_totals(tally, shared);
    barrier(CLK_LOCAL_MEM_FENCE);
    return shared[0].sum;
}

INLINE Scalars scalars_before(global const Scalars* both, int turn) {
    Scalars scalars = both[(turn + 1) % 2];
    if (turn > 0) return scalars;
    scalars.verdict = UNDECIDED;
    scalars.iterations = 0;
    scalars.excess = INFINITY;
    UNROLLED(i, 12) scalars.kept[i] = 0;
    return scalars;
}

// Declares `products`, which are a·a, a·b, a·c and b·b, and the `scalars`. An update must hand those on.
#define BEGIN_UPDATE                                                 \
    local Totals shared[GROUP];                                      \
    const real4 products = products_of(groups, group_count, shared); \
    Scalars scalars = scalars_before(both, turn);                    \
    if (scalars.verdict != UNDECIDED) END_WITH(scalars.verdict)
#define HAND_ON_SCALARS \
    if (get_global_id(0) == 0) both[turn % 2] = scalars
#define END_WITH(outcome)            \
    {                                \
        scalars.verdict = (outcome); \
        HAND_ON_SCALARS;             \
        return;                      \
    }

#if GROUP > 1
#define FOR_NUMBERS(i) for (size_t i = get_global_id(0); i < size; i += get_global_size(0))
#else
#define FOR_NUMBERS(i)                                                                                      \
    _Pragma(                                                                                                \
        "clang loop vectorize(assume_safety)") for (size_t i = size * get_group_id(0) / get_num_groups(0),  \
                                                    end = size * (get_group_id(0) + 1) / get_num_groups(0); \
                                                    i < end; ++i)
#endif

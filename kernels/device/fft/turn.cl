// What the functions of a pass (engine/device/fft/pass.hpp) know of their stage. A pass that has several
// PHASES defines that before it includes this file. The host defines SELF_CONTROLLED, FILTERS, LOOPS, LOADS
// and STORES.

#include "kernels/device/fft/control_block.cl"

#ifndef PHASES
#define PHASES 1
#endif
#define SUMS 3

typedef struct {
    bool first;
    bool final;
    bool over;
    int phase;
    real4 numbers;    // From the control block.
    real sums[SUMS];  // What the work-item has added up for the control block.
} Turn;

// Only a filter or a pass with phases can start or end at a map that has transforms on both sides.
INLINE Turn turn_of(TOLD, bool of_cells) {
    if (SELF_CONTROLLED) job = real_job(control_block, job) & ~(of_cells ? JOB_FIRST : JOB_FINAL);
    const bool has_ends = FILTERS || PHASES > 1 || !of_cells;
    Turn turn;
    turn.first = has_ends && (job & JOB_FIRST) != 0;
    turn.final = has_ends && (job & JOB_FINAL) != 0;
    turn.over = SELF_CONTROLLED && (job & JOB_OVER) != 0;
    turn.phase = PHASES > 1 ? job / JOB_PHASE : 0;
    turn.numbers = SELF_CONTROLLED ? control_block->numbers : (real4)(0);
    UNROLLED(i, SUMS) turn.sums[i] = 0;
    return turn;
}

// Whether a visit has a transform before it, and one after it.
#define VISIT_STORES(turn) (STORES > 0 && (LOOPS || !(turn).first))
#define VISIT_LOADS(turn) (LOADS > 0 && (LOOPS || !(turn).final))

// Compiles what follows once for each phase, so that no branch on it stands between the loads of a loop.
#define IN_ITS_PHASE(turn)                                                     \
    _Pragma("unroll") for (int each = 0, actual = (turn).phase; each < PHASES; \
                           ++each) if (each == actual && ((turn).phase = each, true))

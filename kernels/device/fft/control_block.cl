// What a stage of a pass (engine/device/fft/pass.hpp) is told: its job, by the host or by the control block.

#include "kernels/core/grid.cl"

// A job is these bits, plus its phase times JOB_PHASE.
enum {
    JOB_FIRST = 1,  // No transform leads into it,
    JOB_FINAL = 2,  // or out of it.
    JOB_ASKS = 4,   // The control block has the real job.
    JOB_OVER = 8,   // Nothing is left to do.
    JOB_PHASE = 16
};

// Where a pass that controls itself has got to. The sums of each work-group follow it.
typedef struct {
    real job;  // Of the next cycle, whose visit may be the first, and whose map the final one.
    real cycles;
    real arrived[2];  // A whole number: the groups of the present map that have finished.
    real4 numbers;    // For the next visit.
    real notes[8];    // For the pass's own use, and for the host.
} ControlBlock;

#define TOLD global ControlBlock *control_block, int job

INLINE int real_job(TOLD) {
    return (job & JOB_ASKS) != 0 ? (int)control_block->job : job;
}

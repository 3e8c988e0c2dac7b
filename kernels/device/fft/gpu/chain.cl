// Many stages in one launch (work.cl), for grids so small that launches are all they cost.
//
// The tickets (kernels/core/tickets.cl) are the groups of each stage of a cycle, and then the next cycle.

#define CHAINED

#include "kernels/core/tickets.cl"
#include "kernels/device/fft/gpu/columns.cl"
#if NZ > 1
#include "kernels/device/fft/gpu/middle.cl"
#endif
#include "kernels/device/fft/gpu/rows.cl"

#ifndef ALL_ARGUMENTS
#define ALL_ARGUMENTS MODE_ARGUMENTS, CELL_ARGUMENTS
#endif

// The first ticket of each stage, within a cycle. The columns come first.
enum {
    TO_INVERSE = MODE_GROUPS,
    TO_ROWS = TO_INVERSE + MIDDLE_GROUPS,
    TO_CONTROL = TO_ROWS + CELL_GROUPS,
    TO_FORWARD = TO_CONTROL + SELF_CONTROLLED,
    CYCLE = TO_FORWARD + MIDDLE_GROUPS
};
// Added to those done once the control block has ended the run.
#define ENDED (1U << 30)

// It makes the halves of cycles from `from` up to `to`, where the even ones are visits.
kernel IN_GROUPS void chain(TOLD, global cplx* work, global const cplx* restrict tables,
                            global uint* counters, int from, int to, ALL_ARGUMENTS) {
    local cplx scratch[CHAIN_SCRATCH];
    local uint drawn;
    const uint begin = from == 0 ? 0 : (job & JOB_FIRST) != 0 ? TO_ROWS : TO_INVERSE;
    const uint end = to / 2 * CYCLE + (to % 2 == 1                                  ? TO_INVERSE
                                       : !SELF_CONTROLLED && (job & JOB_FINAL) != 0 ? -MIDDLE_GROUPS
                                                                                    : 0);
    const bool leads = get_local_id(0) == 0;
    uint next = leads ? begin + atomic_inc(counters + DRAWN) : 0;
    while (true) {
        if (leads) {
            const uint part = next % CYCLE;
            const uint stage = part < TO_INVERSE   ? 0
                               : part < TO_ROWS    ? TO_INVERSE
                               : part < TO_CONTROL ? TO_ROWS
                               : part < TO_FORWARD ? TO_CONTROL
                                                   : TO_FORWARD;
            uint done = 0;
            while (next < end && (done = count_of(counters + DONE)) < next - part + stage - begin) continue;
            drawn = done < ENDED ? next : end;
        }
        barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
        const uint ticket = drawn;
        if (ticket >= end) break;
        const uint part = ticket % CYCLE;
        const int place = ticket / CYCLE * 2 + (part >= TO_INVERSE);
        const int ends = (place == from ? JOB_FIRST : 0) | (place == to - 1 ? JOB_FINAL : 0);
        const int own = SELF_CONTROLLED ? (place < 2 ? job : JOB_ASKS) : job & (ends | -JOB_PHASE);
        if (part < TO_INVERSE) {
            if (ONCE && place == 0) {
                column_pass(control_block, JOB_FIRST, work, tables, scratch, part, MODE_PASSED);
            } else {
                column_pass(control_block, ONCE ? JOB_FINAL : own, work, tables, scratch, part, MODE_PASSED);
            }
        } else if (part >= TO_ROWS && part < TO_CONTROL) {
            row_pass(control_block, own, work, tables, scratch, part - TO_ROWS, CELL_PASSED);
#if SELF_CONTROLLED
        } else if (part == TO_CONTROL) {
            update_control_block(control_block, own, (local real*)scratch, GROUP_ITEMS, CELL_PASSED);
#endif
#if NZ > 1
        } else if (part < TO_ROWS) {
            middle_pass(control_block, 0, work, tables, scratch, part - TO_INVERSE, NZ * FIELDS, false);
        } else {
            middle_pass(control_block, 0, work, tables, scratch, part - TO_FORWARD, NZ * FIELDS, true);
#endif
        }
        barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
        if (leads) {
            count_up(counters + DONE,
                     SELF_CONTROLLED && part == TO_CONTROL && control_block->job == JOB_OVER ? ENDED : 1);
            next = begin + atomic_inc(counters + DRAWN);
        }
    }
    if (leads) leave(counters);
}

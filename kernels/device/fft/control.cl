// Brings a pass's own functions in, and lets it control itself. After each cycle, one work-group adds up the
// sums of all MODE_GROUPS and CELL_GROUPS, and gets the next job from
//
//     int next_job(global ControlBlock*, int phase, const real* sums, CELL_ARGUMENTS).
//
// That is a launch of its own or, with LAST_GROUP_CONTROLS, the last group of the map to finish.

#include "generated/pass.cl"

#include "kernels/device/fft/turn.cl"

#if SELF_CONTROLLED

// Item 0 gets the totals. The group has so many items, and `scratch` has room for all their sums.
INLINE void add_up(real* sums, local real* scratch, uint items) {
    if (items == 1) return;
    const uint item = get_local_id(0);
    barrier(CLK_LOCAL_MEM_FENCE);
    UNROLLED(i, SUMS) scratch[i * items + item] = sums[i];
    UNROLLED(round, 4) {
        const uint before = (items - 1 >> 3 * round) + 1;
        const uint after = (before + 7) / 8;
        if (before == 1) continue;
        barrier(CLK_LOCAL_MEM_FENCE);
        if (item < after) UNROLLED(i, SUMS) {
                UNROLLED(k, 7) {
                    const uint other = item + (k + 1) * after;
                    if (other < before) sums[i] += scratch[i * items + other];
                }
                scratch[i * items + item] = sums[i];
            }
    }
}

// Groups of cells are numbered on from MODE_GROUPS.
INLINE void hand_in(Turn* turn, global ControlBlock* control_block, uint group, local real* scratch,
                    uint items) {
    add_up(turn->sums, scratch, items);
    if (get_local_id(0) == 0)
        ((global real4*)(control_block + 1))[group] = (real4)(turn->sums[0], turn->sums[1], turn->sums[2], 0);
}

#if WITH_CELLS
INLINE void update_control_block(TOLD, local real* scratch, uint items, CELL_ARGUMENTS) {
    real4 total = 0;
    for (uint group = get_local_id(0); group < MODE_GROUPS + CELL_GROUPS; group += items)
        total += ((global real4*)(control_block + 1))[group];
    real sums[SUMS] = {total.x, total.y, total.z};
    add_up(sums, scratch, items);
    if (get_local_id(0) != 0) return;
    job = real_job(control_block, job);
    if ((job & JOB_OVER) != 0) return;
    control_block->cycles = job / JOB_PHASE == 0 ? 1 : control_block->cycles + 1;
    control_block->job = next_job(control_block, job / JOB_PHASE, sums, CELL_PASSED);
}

#if !LAST_GROUP_CONTROLS && !defined(CHAINED)
kernel void control(TOLD, CELL_ARGUMENTS) {
    local real scratch[SUMS * GROUP];
    update_control_block(control_block, job, scratch, GROUP, CELL_PASSED);
}
#endif
#endif

#else
#define hand_in(...)
#endif

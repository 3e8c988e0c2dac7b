// Many trips in one launch (axis.cl), for square grids so small that launches are all they cost.
//
// The work is a line of tickets: the row groups of a trip, then its column groups, then the next trip. A
// work-group draws a ticket, waits until all of the earlier stages are done, and does its part. Tickets only
// go to groups that are running, so it cannot deadlock. OpenCL 1.2 has no fence between work-groups, so this
// uses NVIDIA's own.

#include "kernels/fft/gpu/columns.cl"
#include "kernels/fft/gpu/rows.cl"

#define ROW_GROUPS ((PAIRS + LINES - 1) / LINES)
#define TRIP_GROUPS (ROW_GROUPS + (COLUMNS + LINES - 1) / LINES)

// `counters` holds the tickets drawn and, a cache line further, those done. Both start from 0.
kernel IN_GROUPS void chain(global cplx* work, global const cplx* restrict tables, global uint* counters,
                            int trips, int first, MODE_ARGUMENTS, CELL_ARGUMENTS) {
    local cplx scratch[SCRATCH];
    local uint drawn;
    const Line line = own_line(scratch, tables + TABLE);
    global uint* done = counters + 32;
    const bool leads = get_local_id(0) == 0;
    uint next = leads ? atomic_inc(counters) : 0;
    while (true) {
        if (leads) {
            drawn = next;
            const uint part = next % TRIP_GROUPS;
            const uint earlier =
                next < trips * TRIP_GROUPS ? next - (part < ROW_GROUPS ? part : part - ROW_GROUPS) : 0;
            uint seen;
            do {
                asm volatile("ld.acquire.gpu.global.u32 %0, [%1];" : "=r"(seen) : "l"(done) : "memory");
            } while (seen < earlier);
        }
        barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
        const uint ticket = drawn;
        if (ticket >= trips * TRIP_GROUPS) return;
        const uint part = ticket % TRIP_GROUPS;
        if (part < ROW_GROUPS) {
            row_pass(work, line, part, CELL_PASSED);
        } else {
            column_pass(work, line, part - ROW_GROUPS, true, true, first, MODE_PASSED);
        }
        barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
        if (leads) {
            asm volatile("red.release.gpu.global.add.u32 [%0], 1;" : : "l"(done) : "memory");
            next = atomic_inc(counters);
        }
    }
}

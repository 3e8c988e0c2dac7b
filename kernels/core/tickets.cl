// Many stages in one launch, where each stage needs all of the one before.
//
// The work is a line of tickets. A work-group draws a ticket, waits until all of the earlier stages are done,
// and does its part. Tickets only go to groups that are running, so it cannot deadlock. OpenCL 1.2 has no
// fence between work-groups, so this uses NVIDIA's own.

#include "kernels/core/precision.cl"

// Places among the counters, a cache line apart. All are 0 between launches.
enum { DRAWN = 0, DONE = 32, GONE = 64 };

INLINE uint count_of(global uint* counter) {
    uint count;
    asm volatile("ld.acquire.gpu.global.u32 %0, [%1];" : "=r"(count) : "l"(counter) : "memory");
    return count;
}

INLINE void count_up(global uint* counter, uint more) {
    asm volatile("red.release.gpu.global.add.u32 [%0], %1;" : : "l"(counter), "r"(more) : "memory");
}

// For one item of each group. The last group to leave clears the counters. Each has seen its own counts
// arrive by then.
INLINE void leave(global uint* counters) {
    count_up(counters + GONE, 0);
    if (atomic_inc(counters + GONE) + 1 < get_num_groups(0)) return;
    count_of(counters + GONE);
    counters[DRAWN] = counters[DONE] = counters[GONE] = 0;
}

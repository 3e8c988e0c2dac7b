// The two ends of removing a mean from each piece of a mask. A run is a stretch of points within one piece,
// and `starts` has the first point of each. A work-group takes one run of one field.

#include "kernels/core/precision.cl"

#define FOR_RUN(i) for (int i = starts[run] + get_local_id(0); i < starts[run + 1]; i += GROUP_ITEMS)

// `shape` is (runs, points, pieces).
kernel void sum_runs(global real* restrict sums, global const real* restrict values,
                     global const int* restrict starts, int4 shape) {
    local real shared[GROUP_ITEMS];
    const uint run = get_group_id(0) % shape.x;
    global const real* own = values + get_group_id(0) / shape.x * shape.y;
    real sum = 0;
    FOR_RUN(i) sum += own[i];
    for (uint distance = GROUP_ITEMS / 2; distance > 0; distance /= 2) {
        shared[get_local_id(0)] = sum;
        barrier(CLK_LOCAL_MEM_FENCE);
        sum += shared[get_local_id(0) ^ distance];
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    if (get_local_id(0) == 0) sums[get_group_id(0)] = sum;
}

kernel void subtract_means(global real* restrict values, global const real* restrict means,
                           global const int* restrict starts, global const int* restrict pieces, int4 shape) {
    const uint run = get_group_id(0) % shape.x;
    const size_t field = get_group_id(0) / shape.x;
    const real mean = means[field * shape.z + pieces[run]];
    FOR_RUN(i) values[field * shape.y + i] -= mean;
}

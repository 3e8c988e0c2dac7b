// The two ends of removing a mean from each piece of a domain. A run is a stretch of cells of which those
// inside lie in one piece, and `starts` has the first cell of each. A work-group takes one run of one field.

#include "kernels/device/stencil/places.cl"

#define FOR_RUN(i) for (int i = starts[run] + get_local_id(0); i < starts[run + 1]; i += GROUP)

kernel void sum_runs(global real* restrict sums, global const real* restrict values,
                     global const int* restrict starts, global const uchar* restrict mesh, int runs) {
    local real shared[GROUP];
    const uint run = get_group_id(0) % runs;
    real sum = 0;
    FOR_RUN(i) sum += IS_INSIDE(i) ? WEIGHT_OF(i) * VALUE(values, get_group_id(0) / runs, i) : 0;
    for (uint distance = GROUP / 2; distance > 0; distance /= 2) {
        shared[get_local_id(0)] = sum;
        barrier(CLK_LOCAL_MEM_FENCE);
        sum += shared[get_local_id(0) ^ distance];
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    if (get_local_id(0) == 0) sums[get_group_id(0)] = sum;
}

kernel void subtract_means(global real* restrict values, global const real* restrict means,
                           global const int* restrict starts, global const int* restrict piece_of_run,
                           global const uchar* restrict mesh, int runs, int pieces) {
    const uint run = get_group_id(0) % runs;
    const size_t field = get_group_id(0) / runs;
    const real mean = means[field * pieces + piece_of_run[run]];
    FOR_RUN(i) VALUE(values, field, i) -= IS_INSIDE(i) ? mean : 0;
}

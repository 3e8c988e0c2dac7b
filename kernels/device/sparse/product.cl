// The product of a sparse matrix and a dense one, whose `count` columns follow each other:
//
//     Y ← α A X + β Y.
//
// A work-item or a work-group gathers one row of the result, so sums have a fixed order and need no atomics.

#include "kernels/core/precision.cl"

INLINE void gather(uint row, uint first, uint end, global const int* restrict indices,
                   global const real* restrict values, global const real* restrict x, global real* restrict y,
                   int4 shape, real alpha, real beta) {
    for (int column = 0; column < shape.z; ++column) {
        global const real* own = x + (size_t)column * shape.y;
        real sum = 0;
        for (uint entry = first; entry < end; ++entry) sum += values[entry] * own[indices[entry]];
        global real* result = y + (size_t)column * shape.x + row;
        *result = beta == 0 ? alpha * sum : alpha * sum + beta * *result;
    }
}

#define PRODUCT                                                                                     \
    global const int *restrict outer, global const int *restrict indices,                           \
        global const real *restrict values, global const real *restrict x, global real *restrict y, \
        int4 shape, real alpha, real beta

// `shape` is (rows of Y, rows of X, count, entries). `outer` holds the start of each row's entries.
kernel void compressed_product(PRODUCT) {
    const uint row = get_global_id(0);
    if (row < shape.x) gather(row, outer[row], outer[row + 1], indices, values, x, y, shape, alpha, beta);
}

// The same with a work-group of GROUP_ITEMS items to each row.
kernel void long_rows_product(PRODUCT) {
    local real sums[GROUP_ITEMS];
    const uint row = get_group_id(0);
    const uint item = get_local_id(0);
    for (int column = 0; column < shape.z; ++column) {
        global const real* own = x + (size_t)column * shape.y;
        real sum = 0;
        _Pragma("unroll 4") for (uint entry = outer[row] + item; entry < outer[row + 1]; entry += GROUP_ITEMS)
            sum += values[entry] * own[indices[entry]];
        for (uint distance = GROUP_ITEMS / 2; distance > 0; distance /= 2) {
            sums[item] = sum;
            barrier(CLK_LOCAL_MEM_FENCE);
            sum += sums[item ^ distance];
            barrier(CLK_LOCAL_MEM_FENCE);
        }
        global real* result = y + (size_t)column * shape.x + row;
        if (item == 0) *result = beta == 0 ? alpha * sum : alpha * sum + beta * *result;
    }
}

// `outer` holds each entry's row, in rising order.
kernel void coordinate_product(PRODUCT) {
    const uint row = get_global_id(0);
    if (row >= shape.x) return;
    uint first = 0;
    for (uint beyond = shape.w; first < beyond;) {
        const uint middle = first + (beyond - first) / 2;
        if (outer[middle] < row) {
            first = middle + 1;
        } else {
            beyond = middle;
        }
    }
    uint end = first;
    while (end < shape.w && outer[end] == row) ++end;
    gather(row, first, end, indices, values, x, y, shape, alpha, beta);
}

// Random numbers. A number depends on the seed, the step and its place alone, so a
// run repeats however its steps are grouped. `draw` holds the low and high words of the seed and of the step.

#include "kernels/core/philox.cl"
#include "kernels/core/precision.cl"

// Two independent numbers of the standard normal distribution (Box and Muller).
__attribute__((noinline)) cplx normal_pair(ulong place, uint stream, int4 draw) {
    // The top bit keeps these apart from those of noise() in the initial condition.
    const Words counter = {(uint)place, (uint)(place >> 32) | stream << 16, draw.z, draw.w | 1U << 31};
    const Words bits = philox(counter, draw.x, draw.y);
    const float radius = sqrt(-2 * log((bits.x + 0.5f) * 0x1p-32f));
    const float angle = bits.y * 0x1p-31f;
    return (cplx)(radius * cospi(angle), radius * sinpi(angle));
}

// For engine/solver/problem/noise_check.cpp.
kernel void draw_normals(global cplx* normals, int count, int4 draw) {
    const int i = get_global_id(0);
    if (i < count) normals[i] = normal_pair((ulong)i << i % 40, i % 5, draw);
}

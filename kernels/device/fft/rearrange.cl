// Copies a batch of arrays from one placement to another (engine/device/fft/transform.hpp). A real element
// gains an imaginary part of zero, and a complex one may lose its own. Where the source is half a spectrum
// and the target a whole one, the rest follows from X[−k] = conj X[k].

#include "kernels/core/precision.cl"

INLINE ulong place_of(ulong4 point, ulong4 placement) {
    const ulong4 steps = point * placement;
    return steps.x + steps.y + steps.z + steps.w;
}

kernel void rearrange(global const real* restrict source, ulong4 source_extent, ulong4 source_placement,
                      int source_width, global real* restrict target, ulong4 extent, ulong4 placement,
                      int width) {
    const ulong row = get_global_id(0) / extent.x;
    const ulong plane = row / extent.y;
    const ulong4 point =
        (ulong4)(get_global_id(0) % extent.x, row % extent.y, plane % extent.z, plane / extent.z);
    if (point.w >= extent.w) return;
    const bool mirrored = point.x >= source_extent.x;
    ulong4 origin = point;
    if (mirrored) origin.xyz = (extent.xyz - point.xyz) % extent.xyz;
    global const real* from = source + source_width * place_of(origin, source_placement);
    global real* to = target + width * place_of(point, placement);
    to[0] = from[0];
    if (width == 2) to[1] = source_width == 1 ? 0 : mirrored ? -from[1] : from[1];
}

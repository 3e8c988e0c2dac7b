// Plane sections of the field and of its centred spectrum, for the views:
//
//     field: u          spectrum: log₁₀ S = log₁₀(V |û|²)
//
// A picture of `pixels` covers `region` (x, y, width, height in grid points, wrapping round), and each pixel
// is the mean of the points it covers. `normal` is the axis that the section cuts, at point `depth`.

INLINE uint2 plane_size(int normal) {
    return (uint2)(normal == 0 ? NY : NX, normal == 2 ? NY : NZ);
}

INLINE uint4 grid_point(uint2 p, int normal, uint depth) {
    return normal == 2   ? (uint4)(p.x, p.y, depth, 0)
           : normal == 1 ? (uint4)(p.x, depth, p.y, 0)
                         : (uint4)(depth, p.x, p.y, 0);
}

INLINE uint2 pixel_start(uint2 pixel, int4 region, uint2 pixels) {
    return convert_uint2(region.xy) +
           convert_uint2(convert_ulong2(pixel) * convert_ulong2(region.zw) / convert_ulong2(pixels));
}

INLINE real field_value(global const real* field, uint2 p, int normal, uint depth) {
    const uint4 point = grid_point(p, normal, depth);
    return field[((index_t)point.z * NY + point.y) * NX + point.x];
}

// Point size/2 is k = 0, which would outshine the rest and is left out.
INLINE real power_value(global const real* spectrum, uint2 p, int normal, uint depth) {
    const uint2 size = plane_size(normal);
    const uint2 shifted = p + (size + 1) / 2;
    const uint4 i = grid_point(select(shifted, shifted - size, shifted >= size), normal, 0);
    const Mode mode =
        i.x < MODES_X ? mode_of(i.x, i.y, i.z) : mode_of(NX - i.x, (NY - i.y) % NY, (NZ - i.z) % NZ);
    return mode.index == 0 ? 0 : norm_squared(((global const cplx*)spectrum)[mode.index]);
}

INLINE real log_structure(real power, real volume) {
    return log10(fmax(volume * power, REAL_MIN));
}

// Neighbouring work-items, and the inner loop, follow `along`: the direction that is contiguous in memory.
#define PICTURE_KERNEL(name, value_at, shown, along, across)                                               \
    kernel void name(global float* picture, global const real* source, int4 region, int width, int height, \
                     int normal, int depth, real volume) {                                                 \
        const uint2 pixels = (uint2)(width, height);                                                       \
        uint2 pixel;                                                                                       \
        pixel.along = (uint)get_global_id(0) % pixels.along;                                               \
        pixel.across = (uint)get_global_id(0) / pixels.along;                                              \
        if (pixel.across >= pixels.across) return;                                                         \
        const int cut = NZ > 1 ? normal : 2;                                                               \
        const uint2 size = plane_size(cut);                                                                \
        const uint2 from = pixel_start(pixel, region, pixels);                                             \
        const uint2 to = pixel_start(pixel + 1, region, pixels);                                           \
        real sum = 0;                                                                                      \
        for (uint2 p = from; p.across < to.across; ++p.across) {                                           \
            for (p.along = from.along; p.along < to.along; ++p.along) {                                    \
                sum += value_at(source, select(p, p - size, p >= size), cut, depth);                       \
            }                                                                                              \
        }                                                                                                  \
        const real mean = sum / ((to.x - from.x) * (to.y - from.y));                                       \
        picture[pixel.y * pixels.x + pixel.x] = shown;                                                     \
    }

PICTURE_KERNEL(field_picture, field_value, mean, x, y)
#if STRIDE_X == 1
PICTURE_KERNEL(power_picture, power_value, log_structure(mean, volume), x, y)
#else
PICTURE_KERNEL(power_picture, power_value, log_structure(mean, volume), y, x)
#endif

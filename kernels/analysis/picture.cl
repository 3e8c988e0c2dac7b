// Plane sections of the fields and of a centred spectrum, and whole volumes, for the views:
//
//     field: u          spectrum: log₁₀ S = log₁₀(V |û|²)
//     composite: Σ wᵢ² colourᵢ,  wᵢ = (uᵢ − lowᵢ) scaleᵢ
//
// A picture of `pixels` covers `region` (x, y, width, height in grid points, wrapping round), and each pixel
// is the mean of the points it covers. `normal` is the axis that the section cuts, at point `depth`.
// A `field` of −1 asks for the composite, whose colours are whole numbers 0xRRGGBB, exact in a float. Of
// spectra it asks for the sum. `mirror` is that of engine/analysis/section.hpp.

#include "kernels/core/grid.cl"

typedef struct {
    real low, scale, red, green, blue;
} Ink;
#if 5 * FIELDS > MOST_BY_VALUE
typedef global const Ink* Inks;
#define INK(f) inks[f]
#else
typedef struct {
    Ink of[FIELDS];
} Inks;
#define INK(f) inks.of[f]
#endif

// The ink of a slot of a sparse family has a red of −1, and as its green the row of its `labels`.
#define PALETTE Inks inks, global const real *labels

// The colours of members go round the hues by the golden angle, in three shades.
INLINE real4 colour_of_member(uint label) {
    const float hue = (label * 2654435769U >> 8) * 0x1p-24f;
    const float3 wave = cospi(2 * (hue - (float3)(0, 1, 2) / 3));
    const float3 colour = label % 3 == 0   ? 150 + 100 * wave
                          : label % 3 == 1 ? 195 + 58 * wave
                                           : 108 + 66 * wave;
    return (real4)(colour.x, colour.y, colour.z, 1);
}

// The value in x, or the colour in xyz, and in w whether the point counts.
INLINE real4 cell_value(global const real* fields, index_t cell, int field, PALETTE) {
    if (isnan(fields[max(field, 0) * CELLS + cell])) return 0;
    if (field >= 0) return (real4)(fields[field * CELLS + cell], 0, 0, 1);
    real4 mixed = 0;
    FOR_FIELDS(f) {
        const real share = clamp((fields[f * CELLS + cell] - INK(f).low) * INK(f).scale, (real)0, (real)1);
        mixed += share * share *
                 (INK(f).red >= 0 ? (real4)(INK(f).red, INK(f).green, INK(f).blue, 1)
                                  : colour_of_member((uint)labels[(size_t)INK(f).green * CELLS + cell]));
    }
    return (real4)(mixed.xyz / fmax(mixed.w, 1), 1);
}

// A pixel that lies mostly outside a mask is NaN.
INLINE float cell_mean(real4 sum, uint count, int field, real log_volume) {
    if (2 * sum.w < count) return NAN;
    const real4 mean = sum / sum.w;
    return field >= 0 ? mean.x : dot(rint(mean), (real4)(65536, 256, 1, 0));
}

INLINE uint4 unfolded_size(int4 mirror) {
    return (uint4)(NX, NY, NZ, 0) * (1 + abs(mirror));
}

INLINE uint2 plane_size(int normal, int4 mirror) {
    const uint4 size = unfolded_size(mirror);
    return (uint2)(normal == 0 ? size.y : size.x, normal == 2 ? size.y : size.z);
}

INLINE uint folded(uint i, uint n, int side) {
    if (side == 0) return i;
    return i < n ? (side < 0 ? n - 1 - i : i) : (side < 0 ? i - n : 2 * n - 1 - i);
}

INLINE index_t cell_at(uint4 point, int4 mirror) {
    return ((index_t)folded(point.z, NZ, mirror.z) * NY + folded(point.y, NY, mirror.y)) * NX +
           folded(point.x, NX, mirror.x);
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

INLINE real4 field_value(global const real* fields, uint2 p, int normal, uint depth, int field, PALETTE,
                         int4 mirror) {
    const int4 in_plane = select(mirror, (int4)(0), (int4)(0, 1, 2, 3) == normal);
    return cell_value(fields, cell_at(grid_point(p, normal, depth), in_plane), field, inks, labels);
}

// Between walls the modes lie twice as close, and none is negative, so both sides show every second one.
INLINE uint stored_mode(uint i, uint n, bool wall) {
    return wall ? min(2 * min(i, n - i), n - 1) : i;
}

// Point size/2 is k = 0, which would outshine the rest and is left out.
INLINE real4 power_value(global const real* spectra, uint2 p, int normal, uint depth, int field, PALETTE,
                         int4 mirror) {
    const uint2 size = plane_size(normal, 0);
    const uint2 shifted = p + (size + 1) / 2;
    const uint4 j = grid_point(select(shifted, shifted - size, shifted >= size), normal, 0);
    const uint4 i = j.x < MODES_X ? j : (uint4)(NX - j.x, (NY - j.y) % NY, (NZ - j.z) % NZ, 0);
    const Mode mode =
        mode_of(stored_mode(i.x, NX, WALL_X), stored_mode(i.y, NY, WALL_Y), stored_mode(i.z, NZ, WALL_Z), 0);
    real power = 0;
    for (int f = max(field, 0); f < (field < 0 ? FIELDS : field + 1); ++f) {
        if (field >= 0 || INK(f).scale > 0)
            power += norm_squared(((global const cplx*)spectra)[f * FIELD_MODES + mode.index]);
    }
    return is_mean(mode) ? 0 : mirror_images(mode) * power;
}

INLINE float log_structure(real4 sum, uint count, int field, real log_volume) {
    return log_volume + log10(fmax(sum.x / count, REAL_MIN));
}

// Neighbouring work-items, and the inner loop, follow `along`: the direction that is contiguous in memory.
#define PICTURE_KERNEL(name, value_at, shown, along, across)                                             \
    kernel void name(global float* picture, global const real* source, int field, PALETTE, int4 mirror,  \
                     int4 region, int width, int height, int normal, int depth, real log_volume) {       \
        const uint2 pixels = (uint2)(width, height);                                                     \
        uint2 pixel;                                                                                     \
        pixel.along = (uint)get_global_id(0) % pixels.along;                                             \
        pixel.across = (uint)get_global_id(0) / pixels.along;                                            \
        if (pixel.across >= pixels.across) return;                                                       \
        const int cut = NZ > 1 ? normal : 2;                                                             \
        const uint2 size = plane_size(cut, mirror);                                                      \
        const uint2 from = pixel_start(pixel, region, pixels);                                           \
        const uint2 to = pixel_start(pixel + 1, region, pixels);                                         \
        real4 sum = 0;                                                                                   \
        for (uint2 p = from; p.across < to.across; ++p.across) {                                         \
            for (p.along = from.along; p.along < to.along; ++p.along) {                                  \
                sum += value_at(source, select(p, p - size, p >= size), cut, depth, field, inks, labels, \
                                mirror);                                                                 \
            }                                                                                            \
        }                                                                                                \
        picture[pixel.y * pixels.x + pixel.x] =                                                          \
            shown(sum, (to.x - from.x) * (to.y - from.y), field, log_volume);                            \
    }

PICTURE_KERNEL(field_picture, field_value, cell_mean, x, y)
#if STRIDE_X == 1
PICTURE_KERNEL(power_picture, power_value, log_structure, x, y)
#else
PICTURE_KERNEL(power_picture, power_value, log_structure, y, x)
#endif

kernel void volume_picture(global float* picture, global const real* fields, int field, PALETTE, int4 mirror,
                           int4 shape) {
    const uint index = get_global_id(0);
    const uint4 voxels = convert_uint4(shape);
    const uint4 voxel =
        (uint4)(index % voxels.x, index / voxels.x % voxels.y, index / voxels.x / voxels.y, 0);
    if (voxel.z >= voxels.z) return;
    const uint4 from = voxel * unfolded_size(mirror) / voxels;
    const uint4 to = (voxel + 1) * unfolded_size(mirror) / voxels;
    real4 sum = 0;
    for (uint z = from.z; z < to.z; ++z) {
        for (uint y = from.y; y < to.y; ++y) {
            for (uint x = from.x; x < to.x; ++x)
                sum += cell_value(fields, cell_at((uint4)(x, y, z, 0), mirror), field, inks, labels);
        }
    }
    picture[index] = cell_mean(sum, (to.x - from.x) * (to.y - from.y) * (to.z - from.z), field, 0);
}

// The surface of a phase, by marching cubes (engine/analysis/surfaces.cpp makes the tables).
//
// The corners of the cubes lie on stations along each axis. A station has a place, and the index of its
// point, or −1 beyond the box. For each set of corners in the phase, `outlines` has 16 bytes: the edges of
// its loops, then END, and last the number of triangles. An edge is four times its lower corner plus its
// axis, and the last of each loop adds CLOSES.

#include "kernels/device/shapes/values.cl"

#define CLOSES 32
#define END 255

// `stations` are their counts along each axis.
#define SURFACE_ARGUMENTS                                                                              \
    FIELD_ARGUMENTS, Box box, real level, int above, int4 stations, global const int *restrict points, \
        global const real *restrict places, global const uchar *restrict outlines
#define SURFACE buffer, extent, box, level, above, stations, points, places, outlines

typedef REALS(3) Vertex;

// A row of cubes along x: the first cells of the four rows of points around it, or −1, and its ends along y
// and z.
typedef struct {
    long cells[4];
    Vertex low, high;
} Row;

INLINE Row row_of(uint number, SURFACE_ARGUMENTS) {
    const int j = stations.x + number % (stations.y - 1);
    const int k = stations.x + stations.y + number / (stations.y - 1);
    Row row;
    UNROLLED(corner, 4) {
        const int y = points[j + (corner & 1)];
        const int z = points[k + (corner >> 1)];
        row.cells[corner] = y < 0 || z < 0 ? -1 : ((long)z * box.y + y) * box.x;
    }
    row.low = (Vertex)(0, places[j], places[k]);
    row.high = (Vertex)(0, places[j + 1], places[k + 1]);
    return row;
}

// Reads the corners of a cube, and returns a bit for each one in the phase. Without caps, a cube at a hole
// has none.
INLINE uint read_cube(real* values, const Row* row, int i, bool has_caps, SURFACE_ARGUMENTS) {
    uint corners = 0;
    bool has_hole = false;
    UNROLLED(corner, 8) {
        const int x = points[i + (corner & 1)];
        values[corner] =
            has_caps && (x < 0 || row->cells[corner >> 1] < 0) ? NAN : VALUES[row->cells[corner >> 1] + x];
        corners |= (uint)is_in_phase(values[corner], level, above) << corner;
        has_hole |= isnan(values[corner]);
    }
    return has_hole && !has_caps ? 0 : corners;
}

INLINE real corner_value(const real* values, uint corner) {
    // A GPU keeps an array in registers only while its indices are constants.
    real value = values[0];
    UNROLLED(other, 8) value = other == corner ? values[other] : value;
    return value;
}

INLINE Vertex crossing(uint edge, const real* values, real level, Vertex low, Vertex high) {
    const uint axis = edge & 3;
    const uint corner = edge >> 2 & 7;
    const real from = corner_value(values, corner);
    real share = (level - from) / (corner_value(values, corner | 1 << axis) - from);
    share = isnan(share) ? REAL(0.5) : clamp(share, REAL(0.001), REAL(0.999));
    const Vertex between = fma((Vertex)(share), high - low, low);
    return (Vertex)(axis == 0    ? between.x
                    : corner & 1 ? high.x
                                 : low.x,
                    axis == 1    ? between.y
                    : corner & 2 ? high.y
                                 : low.y,
                    axis == 2    ? between.z
                    : corner & 4 ? high.z
                                 : low.z);
}

// As an STL file has it: the normal, the corners, and two empty bytes.
INLINE void store_triangle(global ushort* record, Vertex normal, Vertex a, Vertex b, Vertex c) {
    const Vertex parts[4] = {normal, a, b, c};
    UNROLLED(i, 4) {
        vstore2(as_ushort2((float)parts[i].x), 3 * i, record);
        vstore2(as_ushort2((float)parts[i].y), 3 * i + 1, record);
        vstore2(as_ushort2((float)parts[i].z), 3 * i + 2, record);
    }
    record[24] = 0;
}

// Covers the loops of a cube with triangles. It returns their area, and stores them if there are `records`.
//
// A long loop may cross a face twice, and a fan from one of its corners could then lie in that face. So its
// fan starts in its middle.
INLINE real cover(global const uchar* edges, const real* values, real level, Vertex low, Vertex high,
                  global ushort* records) {
    real area = 0;
    while (*edges != END) {
        int count = 1;
        while ((edges[count - 1] & CLOSES) == 0) ++count;
        const int spared = count < 6 ? 1 : 0;
        Vertex hub = 0;
        for (int i = 0; i < (spared ? 1 : count); ++i) hub += crossing(edges[i], values, level, low, high);
        if (!spared) hub /= count;
        Vertex last = crossing(edges[spared], values, level, low, high);
        for (int i = spared + 1; i <= count - spared; ++i) {
            const Vertex next = crossing(edges[i == count ? 0 : i], values, level, low, high);
            const Vertex normal = cross(last - hub, next - hub);
            const real size = sqrt(dot(normal, normal));
            area += size / 2;
            if (records != 0) {
                store_triangle(records, normalize(normal), hub, last, next);
                records += 25;
            }
            last = next;
        }
        edges += count;
    }
    return area;
}

// Sum: the area without caps. Its places are in a unit of about one cell, so that no square leaves the range.
kernel void total_area(global Totals* groups, SURFACE_ARGUMENTS) {
    local Totals shared[GROUP];
    Tally tally = empty_tally();
    for (uint number = get_group_id(0); number < (stations.y - 1) * (stations.z - 1);
         number += get_num_groups(0)) {
        const Row row = row_of(number, SURFACE);
        real area = 0;
        for (int i = get_local_id(0); i + 1 < stations.x; i += GROUP) {
            real values[8];
            const uint corners = read_cube(values, &row, i, false, SURFACE);
            if (corners == 0 || corners == 255) continue;
            Vertex sides = row.high - row.low;
            sides.x = places[i + 1] - places[i];
            area += cover(outlines + 16 * corners, values, level, 0, sides, 0);
        }
        add_to(&tally, (real4)(area, 0, 0, 0), 0);
    }
    finish_group(tally, shared, groups);
}

// Of each row of the closed surface.
kernel void count_triangles(global uint* restrict counts, SURFACE_ARGUMENTS) {
    const uint number = get_global_id(0);
    if (number >= (stations.y - 1) * (stations.z - 1)) return;
    const Row row = row_of(number, SURFACE);
    uint count = 0;
    real values[8];
    for (int i = 0; i + 1 < stations.x; ++i)
        count += outlines[16 * read_cube(values, &row, i, true, SURFACE) + 15];
    counts[number] = count;
}

// `starts` has the number of the first triangle of each row.
kernel void store_triangles(global ushort* restrict records, SURFACE_ARGUMENTS,
                            global const uint* restrict starts, int first_row, int end_row) {
    const uint number = first_row + get_global_id(0);
    if (number >= end_row) return;
    Row row = row_of(number, SURFACE);
    records += (size_t)25 * (starts[number] - starts[first_row]);
    for (int i = 0; i + 1 < stations.x; ++i) {
        real values[8];
        global const uchar* edges = outlines + 16 * read_cube(values, &row, i, true, SURFACE);
        if (edges[15] == 0) continue;
        row.low.x = places[i];
        row.high.x = places[i + 1];
        cover(edges, values, level, row.low, row.high, records);
        records += 25 * edges[15];
    }
}

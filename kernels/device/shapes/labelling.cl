// The connected pieces of a set of cells, by a union-find that all work-items share (after Jaiganesh and
// Burtscher, HPDC 2018). A parent never comes after its child, so each piece ends with its first run as its
// root, whatever the order of the work.

#include "kernels/device/shapes/runs.cl"

// `owners` is null, or holds twice the owner of each cell, plus 1 in a core. Only cells of one owner join.
#define SET_ARGUMENTS                                                          \
    Box box, global const uint *restrict inside, global uint *restrict starts, \
        global const int *restrict owners, volatile global uint *parents
#define SET box, inside, starts, owners, parents

#define FOR_RUNS(run, word) \
    for (uint left = starts[word], run = word; left != 0; left &= left - 1, run += WORDS(box))

INLINE uint lowest_bit(uint bits) {
    return bits & -bits;
}

INLINE uint run_at(uint row, uint x, SET_ARGUMENTS) {
    const uint word = row * WORDS_IN_ROW(box) + x / 32;
    return word + (popcount(starts[word] << (31 - x % 32)) - 1) * WORDS(box);
}

// It halves the path. Two items that do so at once both store an ancestor.
INLINE uint root_of(uint run, volatile global uint* parents) {
    for (uint parent = parents[run]; parent != run; parent = parents[run]) {
        const uint above = parents[parent];
        if (above == parent) return parent;
        parents[run] = above;
        run = above;
    }
    return run;
}

INLINE void unite(uint a, uint b, volatile global uint* parents) {
    for (;;) {
        a = root_of(a, parents);
        b = root_of(b, parents);
        if (a == b || atomic_cmpxchg(parents + max(a, b), max(a, b), min(a, b)) == max(a, b)) return;
    }
}

// The cells with an owner, or with `cores` those in a core.
kernel void mark_owned(global uint* restrict marks, Box box, global const int* restrict owners, int cores) {
    const uint word = get_global_id(0);
    if (word >= WORDS(box)) return;
    owners += first_cell_of(word, box);
    uint bits = 0;
    for (int i = 0; i < cells_of(word, box); ++i) bits |= (uint)(cores ? owners[i] & 1 : owners[i] != 0) << i;
    marks[word] = bits;
}

kernel void mark_flagged(global uint* restrict marks, Box box, global const uchar* restrict flags) {
    const uint word = get_global_id(0);
    if (word >= WORDS(box)) return;
    flags += first_cell_of(word, box);
    uint bits = 0;
    for (int i = 0; i < cells_of(word, box); ++i) bits |= (uint)(flags[i] != 0) << i;
    marks[word] = bits;
}

kernel void find_runs(SET_ARGUMENTS) {
    const uint word = get_global_id(0);
    if (word >= WORDS(box)) return;
    uint continued = inside[word] << 1;
    const size_t first = first_cell_of(word, box);
    for (int i = 1; owners != 0 && i < cells_of(word, box); ++i)
        continued &= ~((uint)(owners[first + i] / 2 != owners[first + i - 1] / 2) << i);
    starts[word] = inside[word] & ~continued;
    FOR_RUNS(run, word) parents[run] = run;
}

// What join_runs() does with two runs that touch: those within the box, and those across its periodic edges.
#define UNITE_WITHIN 0
#define UNITE_ACROSS 1
#define LIST_ACROSS 2

// The list gets two roots and the axis between them. A root that meets itself is noted, so that it is listed
// only a few times.
#define LIST_ARGUMENTS \
    int job, volatile global uint *counter, global uint *restrict list, volatile global uint *notes
INLINE void link_cells(uint row, uint x, uint other_row, uint other_x, int crossed, SET_ARGUMENTS,
                       LIST_ARGUMENTS) {
    if ((crossed != 0) != (job != UNITE_WITHIN)) return;
    if (owners != 0 && owners[(size_t)row * box.x + x] / 2 != owners[(size_t)other_row * box.x + other_x] / 2)
        return;
    const uint a = root_of(run_at(row, x, SET), parents);
    const uint b = root_of(run_at(other_row, other_x, SET), parents);
    if (job != LIST_ACROSS) {
        unite(a, b, parents);
    } else if (a != b || notes[a] != UINT_MAX) {
        if (a == b) notes[a] = UINT_MAX;
        vstore3((uint3)(a, b, crossed / 2), atomic_inc(counter), list);
    }
}

INLINE bool holds_cell(uint row, uint x, SET_ARGUMENTS) {
    return (inside[row * WORDS_IN_ROW(box) + x / 32] >> x % 32 & 1) != 0;
}

// Cells touch at their faces, and where they have owners at their corners too. Each pair is met from its
// earlier cell.
kernel void join_runs(SET_ARGUMENTS, LIST_ARGUMENTS) {
    const uint word = get_global_id(0);
    if (word >= WORDS(box) || inside[word] == 0) return;
    const uint row = word / WORDS_IN_ROW(box);
    const uint place = word % WORDS_IN_ROW(box);
    const uint last = cells_of(word, box) - 1;
    for (int direction = 14; direction < 27; ++direction) {
        const int dx = direction % 3 - 1;
        const int dy = direction / 3 % 3 - 1;
        const int dz = direction / 9 - 1;
        if (owners == 0 && abs(dx) + abs(dy) + abs(dz) > 1) continue;
        int crossed;
        const int other_row = row_beside(row, dy, dz, box, &crossed);
        if (other_row < 0) continue;

        // A new pair of runs can only begin where one of them does.
        const uint other = other_row * WORDS_IN_ROW(box) + place;
        const uint theirs = dx < 0 ? inside[other] << 1 : inside[other] >> dx;
        const uint their_starts = dx < 0 ? starts[other] << 1 : starts[other] >> dx;
        uint pairs = direction == 14 || (crossed != 0) != (job != UNITE_WITHIN)
                         ? 0
                         : inside[word] & theirs & (starts[word] | their_starts);
        // The cell at the word's end has its neighbour in another word.
        const int end = dx < 0 ? 0 : last;
        if (dx != 0) pairs |= inside[word] & 1U << end;
        for (; pairs != 0; pairs &= pairs - 1) {
            const int x = 32 * place + popcount(lowest_bit(pairs) - 1);
            const int wraps = x + dx < 0 || x + dx == box.x ? 1 : 0;
            const uint other_x = !wraps ? x + dx : dx < 0 ? box.x - 1 : 0;
            if ((wraps & ~box.w) == 0 && holds_cell(other_row, other_x, SET))
                link_cells(row, x, other_row, other_x, crossed | wraps, SET, job, counter, list, notes);
        }
    }
}

// Counts the roots and clears their notes. With a list, it puts them there, in any order.
kernel void find_roots(SET_ARGUMENTS, LIST_ARGUMENTS) {
    const uint word = get_global_id(0);
    if (word >= WORDS(box)) return;
    uint count = 0;
    FOR_RUNS(run, word) count += parents[run] == run;
    if (count == 0) return;
    uint next = atomic_add(counter, count);
    FOR_RUNS(run, word) {
        if (parents[run] != run) continue;
        notes[run] = 0;
        if (list != 0) list[next++] = run;
    }
}

// Adds the marked cells of each piece to the note of its root.
kernel void count_cells(SET_ARGUMENTS, global const uint* restrict marks, volatile global uint* notes) {
    const uint word = get_global_id(0);
    if (word >= WORDS(box)) return;
    uint root = 0;
    uint count = 0;
    FOR_RUNS(run, word) {
        const uint own = root_of(run, parents);
        if (own != root && count > 0) atomic_add(notes + root, count);
        count = (own == root ? count : 0) +
                popcount(marks[word] & (lowest_bit(left & (left - 1)) - lowest_bit(left)));
        root = own;
    }
    if (count > 0) atomic_add(notes + root, count);
}

// Takes the notes of the listed roots, and leaves their numbers or else zeros.
kernel void swap_notes(global uint* restrict notes, global const uint* restrict roots,
                       global uint* restrict taken, int count, int numbers) {
    const int i = get_global_id(0);
    if (i >= count) return;
    taken[i] = notes[roots[i]];
    notes[roots[i]] = numbers ? i : 0;
}

// The note of its root for each cell of some rows, and −1 outside the set.
kernel void label_cells(SET_ARGUMENTS, global const uint* restrict notes, global int* restrict labels,
                        int first_row, int rows) {
    const size_t i = get_global_id(0);
    if (i >= (size_t)rows * box.x) return;
    const uint row = first_row + i / box.x;
    const uint x = i % box.x;
    labels[i] = holds_cell(row, x, SET) ? notes[root_of(run_at(row, x, SET), parents)] : -1;
}

// Each cell counts the point, the edges, the squares and the cube that start at it and lie in the set, with
// alternating signs. Their sum is Euler's characteristic.
kernel void count_shapes(volatile global int* sum, Box box, global const uint* restrict inside) {
    const uint row = get_global_id(0);
    if (row >= box.y * box.z) return;
    int own = 0;
    for (uint word = 0; word < WORDS_IN_ROW(box); ++word) {
        uint points[4];
        uint edges[4];
        UNROLLED(corner, 4) {
            int crossed;
            const int other = row_beside(row, corner & 1, corner >> 1, box, &crossed);
            global const uint* bits = inside + max(other, 0) * WORDS_IN_ROW(box);
            const uint wrapped =
                (box.w & 1) != 0 && word + 1 == WORDS_IN_ROW(box) ? (bits[0] & 1) << (box.x - 1) % 32 : 0;
            points[corner] = other < 0 ? 0 : bits[word];
            edges[corner] = points[corner] & (next_bits(bits, word, box) | wrapped);
        }
#define ALTERNATING(a) \
    (popcount(a[0]) - popcount(a[0] & a[1]) - popcount(a[0] & a[2]) + popcount(a[0] & a[1] & a[2] & a[3]))
        own += ALTERNATING(points) - ALTERNATING(edges);
    }
    if (own != 0) atomic_add(sum, own);
}

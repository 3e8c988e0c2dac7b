// Makes the next level of a multigrid. The grid falls into blocks of 2 × 2 × 2 places of the present level,
// and the nodes of a block that hang together by strong links become one node. So no node spans a wall, or
// joins two good conductors through a poor one.
//
// Nodes and links get their room in any order, but no sum depends on that order.

#include "kernels/device/multigrid/levels.cl"

// A link is strong from this share of the strongest link at either end on.
#define STRONG REAL(0.1)
// A node whose links are below this share of its leak is left to the smoother.
#define NEGLIGIBLE REAL(0.2)

// While the levels are made, two of a node's vectors are free to hold these.
#define STRONGEST(level) (level).x  // 0 for a node that gets no parent.
#define INNER(level) (level).y      // The strong links within it, for each axis.

// The first of so many more places, which `used` counts. All items of a group must ask.
INLINE int reserve(int count, global int* used, local int* shared) {
    if (get_local_id(0) == 0) shared[0] = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    const int within = atomic_add(shared, count);
    barrier(CLK_LOCAL_MEM_FENCE);
    if (get_local_id(0) == 0) shared[1] = atomic_add(used, shared[0]);
    barrier(CLK_LOCAL_MEM_FENCE);
    return shared[1] + within;
}

INLINE void weigh(Level level, int node, Offsets offsets) {
    real sum = 0;
    real strongest = 0;
    FOR_LINKS(level, node, sum += link; strongest = max(strongest, link))
    const real diagonal = sum + level.leak[node];
    level.inverse[node] = diagonal > REAL_MIN ? 1 / diagonal : 0;
    STRONGEST(level)[node] = sum > NEGLIGIBLE * level.leak[node] ? strongest : 0;
}

kernel void weigh_fine(LEVELS){FOR_FINE_NODES(weigh(FINE, node, offsets))}

// On a slab, the links to other ranks become leaks. The stencil's last row has those below each cell.
kernel void cut_slab(LEVELS) {
    const Level fine = FINE;
    const int node = get_global_id(0);
    if (node >= FINE_NODES) return;
    const int planes = AXES == 3 ? SIZE_Z : SIZE_Y;
    const int plane = node % GRID_CELLS / (GRID_CELLS / planes);
    global real* above = fine.link + (size_t)(AXES - 1) * FINE_NODES + node;
    if (plane == 0) fine.leak[node] += fine.link[(size_t)(AXES + 2) * FINE_NODES + node];
    if (plane < planes - 1) return;
    fine.leak[node] += *above;
    *above = 0;
}

// The nodes at each place of a block, as their first and their count.
typedef struct {
    int2 at[1 << AXES];
} Block;

#define FOR_BLOCK(node, block)                         \
    for (int corner = 0; corner < 1 << AXES; ++corner) \
        for (int node = (block).at[corner].x; node < (block).at[corner].x + (block).at[corner].y; ++node)

// `size` has the places of the present level along each axis.
INLINE Block block_of(int number, int4 size, bool is_fine, global const int2* places) {
    const int4 blocks = (size + 1) / 2;
    const int component = number / (blocks.x * blocks.y * blocks.z);
    Block block;
    UNROLLED(corner, 1 << AXES) {
        const int x = number % blocks.x * 2 + (corner & 1);
        const int y = number / blocks.x % blocks.y * 2 + (corner >> 1 & 1);
        const int z = number / blocks.x / blocks.y % blocks.z * 2 + (corner >> 2);
        const int place = ((component * size.z + z) * size.y + y) * size.x + x;
        const bool exists = component < COMPONENTS && x < size.x && y < size.y && z < size.z;
        block.at[corner] = !exists ? (int2)(0, 0) : is_fine ? (int2)(place, 1) : places[place];
    }
    return block;
}

INLINE bool is_in(Block block, int node) {
    bool found = false;
    UNROLLED(corner, 1 << AXES) found |= (uint)(node - block.at[corner].x) < (uint)block.at[corner].y;
    return found;
}

// Until they are numbered, the parents form a forest of the nodes that have been joined.
INLINE int root_of(Level level, int node) {
    while (level.parent[node] != node) node = level.parent[node] = level.parent[level.parent[node]];
    return node;
}

INLINE void join(Level level, int a, int b) {
    const int root = root_of(level, a);
    level.parent[root_of(level, b)] = root;
}

INLINE bool is_strong(Level level, int node, int other, real link) {
    return link >= STRONG * max(STRONGEST(level)[node], STRONGEST(level)[other]);
}

// Returns the number of parents. A dead end has no strong link, but follows the node that it hangs on.
INLINE int join_within(Level level, Block block) {
    FOR_BLOCK(node, block) {
        level.parent[node] = STRONGEST(level)[node] > 0 ? node : -1;
        level.next_member[node] = -1;
    }
    FOR_BLOCK(node, block) {
        if (level.parent[node] < 0) continue;
        const Offsets offsets = offsets_at(node);
        bool is_alone = true;
        int leader = node;
        FOR_LINKS(
            level, node, if (is_in(block, other) && level.parent[other] >= 0) {
                if (is_strong(level, node, other, link)) join(level, node, other), is_alone = false;
                if (link * level.inverse[node] > REAL(0.5)) leader = other;
            })
        if (is_alone) join(level, node, leader);
    }
    int count = 0;
    FOR_BLOCK(node, block) {
        if (level.parent[node] >= 0) level.parent[node] = root_of(level, node);
        count += level.parent[node] == node;
    }
    return count;
}

// Numbers the parents from `next` on, in the order of their first members.
INLINE void gather_members(Level level, Level coarse, Block block, int next) {
    FOR_BLOCK(node, block) {
        const int root = level.parent[node];
        if (root < 0) continue;
        if (level.next_member[root] < 0) {
            coarse.first_member[next] = -1;
            coarse.leak[next] = INNER(coarse)[next] = 0;
            level.next_member[root] = next++;
        }
        level.parent[node] = level.next_member[root];
    }
    FOR_BLOCK(node, block) {
        const int parent = level.parent[node];
        if (parent < 0) continue;
        const Offsets offsets = offsets_at(node);
        real leak = level.leak[node];
        real inner = 0;
        FOR_LINKS(level, node, if (STRONGEST(level)[other] == 0) leak += link;
                  else if (is_in(block, other) && is_strong(level, node, other, link)) inner += link)
        coarse.leak[parent] += leak;
        INNER(coarse)[parent] += inner / (2 * AXES);
        level.next_member[node] = coarse.first_member[parent];
        coarse.first_member[parent] = node;
    }
}

// A work-item has a block. `used` counts the nodes, and what finds no room is left undone.
INLINE void aggregate(Level level, Level coarse, int room, int4 size, global const int2* places,
                      global int2* next_places, global int* used, local int* shared) {
    const Block block = block_of(get_global_id(0), size, level.is_fine, places);
    const int count = join_within(level, block);
    const int first = reserve(count, used, shared);
    const int4 blocks = (size + 1) / 2;
    if (get_global_id(0) < blocks.x * blocks.y * blocks.z * COMPONENTS)
        next_places[get_global_id(0)] = (int2)(first, count);
    if (first + count <= room) gather_members(level, coarse, block, first);
}

// At least as many as the other parents that its members have links to.
INLINE int count_links(Level level, Level coarse, int node) {
    int latest[8] = {node, node, node, node, node, node, node, node};
    int count = 0;
    FOR_MEMBERS(member, level, coarse, node) {
        const Offsets offsets = offsets_at(member);
        FOR_LINKS(level, member, {
            const int end = level.parent[other];
            bool is_new = link > 0 && end >= 0 && end != node;
            UNROLLED(i, 8) is_new &= latest[i] != end;
            if (is_new) {
                UNROLLED(i, 7) latest[i] = latest[i + 1];
                latest[7] = end;
                ++count;
            }
        })
    }
    return count;
}

// The way from the middle of a node to one of its links, as a share of that link's resistance.
INLINE real way_within(Level coarse, int node, real link) {
    return INNER(coarse)[node] > 0 ? min(link / INNER(coarse)[node], REAL(1.5)) / 2 : 0;
}

// The links of the members add up, and lie in series with the ways within both nodes. That halves them in a
// uniform medium, as a grid of twice the spacing would, and leaves a thin barrier as it is.
INLINE void add_links(Level level, Level coarse, int node, int first) {
    int end_of_list = first;
    FOR_MEMBERS(member, level, coarse, node) {
        const Offsets offsets = offsets_at(member);
        FOR_LINKS(
            level, member, if (link > 0 && level.parent[other] >= 0 && level.parent[other] != node) {
                int place = first;
                while (place < end_of_list && coarse.link_end[place] != level.parent[other]) ++place;
                coarse.link[place] = link + (place < end_of_list ? coarse.link[place] : 0);
                coarse.link_end[place] = level.parent[other];
                end_of_list = max(end_of_list, place + 1);
            })
    }
    for (int place = first; place < end_of_list; ++place) {
        const real link = coarse.link[place];
        coarse.link[place] /=
            1 + (way_within(coarse, node, link) + way_within(coarse, coarse.link_end[place], link));
    }
    coarse.first_link[node] = first;
    coarse.link_count[node] = end_of_list - first;
}

// A work-item has one of the new `nodes`, which are given by their first and their end.
INLINE void connect(Level level, Level coarse, int4 nodes, int room, global int* used, local int* shared) {
    const int node = nodes.x + get_global_id(0);
    const int count = node < nodes.y ? count_links(level, coarse, node) : 0;
    const int first = reserve(count, used, shared);
    if (node >= nodes.y) return;
    coarse.first_link[node] = coarse.link_count[node] = 0;
    if (first + count <= room) add_links(level, coarse, node, first);
    weigh(coarse, node, offsets_at(0));
}

#define KERNELS_FROM(name, level)                                                                        \
    kernel void aggregate_##name(LEVELS, int4 size, global const int2* places, global int2* next_places, \
                                 global int* used) {                                                     \
        local int shared[2];                                                                             \
        aggregate(level, COARSE, coarse_room, size, places, next_places, used, shared);                  \
    }                                                                                                    \
    kernel void connect_##name(LEVELS, int4 nodes, int link_room, global int* used) {                    \
        local int shared[2];                                                                             \
        connect(level, COARSE, nodes, link_room, used + 1, shared);                                      \
    }
KERNELS_FROM(fine, FINE)
KERNELS_FROM(coarse, COARSE)

// Launches that many members of an ensemble share (engine/device/compute/shared_launches.hpp). The second
// axis of a launch counts the members. `list` is the place in the arena of the places of their rows, and a
// row holds the arguments of one member. A pointer is a place too, or 0.

#define JOINT_ARGUMENTS global char *arena, ulong list
#define OWN_ROW (arena + ((global const ulong*)(arena + list))[get_group_id(1)])

// A value is aligned to the largest power of two that divides its size, up to 32.
#define ALIGNMENT(size) (((size) & -(size)) < 32 ? (size) & -(size) : 32)
#define FIND_OWN_ROW                      \
    global const char* own_row = OWN_ROW; \
    size_t row_read = 0;                  \
    ulong next_place
#define NEXT_VALUE(type)                                                                                \
    (row_read =                                                                                         \
         (row_read + ALIGNMENT(sizeof(type)) - 1) / ALIGNMENT(sizeof(type)) * ALIGNMENT(sizeof(type)) + \
         sizeof(type),                                                                                  \
     *(global const type*)(own_row + row_read - sizeof(type)))
#define NEXT_POINTER (next_place = NEXT_VALUE(ulong), next_place != 0 ? arena + next_place : 0)

#ifdef MOVER
// Without a source, it fills.
typedef struct {
    ulong to, from, words;
    uint pattern[2];
} Move;

kernel void move_words(JOINT_ARGUMENTS) {
    const Move move = *(global const Move*)OWN_ROW;
    for (size_t i = get_global_id(0); i < move.words; i += get_global_size(0))
        ((global uint*)(arena + move.to))[i] = move.from != 0 ? ((global const uint*)(arena + move.from))[i]
                                               : i % 2 == 0   ? move.pattern[0]
                                                              : move.pattern[1];
}
#endif

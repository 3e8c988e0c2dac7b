#pragma once

#include <vector>

#include "engine/device/compute/queue.hpp"
#include "engine/support/system/parallel.hpp"

namespace spinodal {

/// Device memory for whole numbers, which is not cleared.
template <typename Item>
Memory room_for(const Queue& queue, std::size_t count) {
    return queue.allocate(count * sizeof(Item));
}

/// Enqueues setting the first few to 0.
inline void clear_ints(const Queue& queue, const Memory& ints, std::size_t count) {
    queue.fill(ints, 0, count * sizeof(int), std::array<std::byte, sizeof(int)>());
}

/// These wait for the queue.
template <typename Items>
void write_items(const Queue& queue, const Memory& memory, const Items& items, std::size_t first = 0) {
    queue.write(memory, first * sizeof items[0], std::as_bytes(std::span(items)));
}

template <typename Items>
Memory uploaded(const Queue& queue, const Items& items) {
    Memory memory = queue.allocate(std::span(items).size_bytes());
    write_items(queue, memory, items);
    return memory;
}

template <typename Item>
std::vector<Item> read_items(const Queue& queue, const Memory& memory, std::size_t count) {
    auto items = zeros<std::vector<Item>>(count);
    queue.read(memory, 0, std::as_writable_bytes(std::span(items)));
    return items;
}

}  // namespace spinodal

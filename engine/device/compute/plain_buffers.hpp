#pragma once

#include <CL/opencl.hpp>
#include <vector>

#include "engine/support/system/parallel.hpp"

namespace spinodal {

/// Device memory for whole numbers, which is not cleared.
template <typename Item>
cl::Buffer room_for(const cl::CommandQueue& queue, std::size_t count) {
    return {queue.getInfo<CL_QUEUE_CONTEXT>(), CL_MEM_READ_WRITE,
            std::max<std::size_t>(count, 1) * sizeof(Item)};
}

/// These wait for the queue.
template <typename Item>
void write_items(const cl::CommandQueue& queue, const cl::Buffer& buffer, const std::vector<Item>& items,
                 std::size_t first = 0) {
    if (!items.empty())
        queue.enqueueWriteBuffer(buffer, CL_TRUE, first * sizeof(Item), items.size() * sizeof(Item),
                                 items.data());
}

template <typename Item>
cl::Buffer uploaded(const cl::CommandQueue& queue, const std::vector<Item>& items) {
    cl::Buffer buffer = room_for<Item>(queue, items.size());
    write_items(queue, buffer, items);
    return buffer;
}

template <typename Item>
std::vector<Item> read_items(const cl::CommandQueue& queue, const cl::Buffer& buffer, std::size_t count) {
    auto items = zeros<std::vector<Item>>(count);
    if (count > 0) queue.enqueueReadBuffer(buffer, CL_TRUE, 0, count * sizeof(Item), items.data());
    return items;
}

}  // namespace spinodal

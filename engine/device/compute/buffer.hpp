#pragma once

#include <span>

#include "engine/device/compute/numbers.hpp"
#include "engine/device/compute/precision.hpp"
#include "engine/device/compute/queue.hpp"

namespace spinodal {

/// Real numbers on the device, in either precision; a complex number takes two. The host sees doubles.
/// All transfers go through the queue that it was made for.
class Buffer {
public:
    /// Filled with zeros.
    Buffer(Queue queue, Precision precision, std::size_t size);
    Buffer(Buffer&&) = default;
    Buffer& operator=(Buffer&&) = default;

    std::size_t size() const { return size_; }
    Precision precision() const { return width_ == sizeof(double) ? Precision::fp64 : Precision::fp32; }
    const Memory& memory() const { return memory_; }
    const cl::Buffer& handle() const { return memory_.handle(); }
    const Queue& queue() const { return queue_; }
    /// Some of the numbers. `start` must suit the device's alignment.
    Memory part(std::size_t start, std::size_t end) const;

    /// These wait for the queue.
    void write(std::span<const double> values, std::size_t offset = 0);
    std::vector<double> read(std::size_t offset, std::size_t count) const;
    std::vector<double> read() const { return read(0, size_); }
    /// The same without widening them.
    Numbers read_exactly(std::size_t offset, std::size_t count) const;
    Numbers read_exactly() const { return read_exactly(0, size_); }
    void write_exactly(const Numbers& numbers);

    /// These only enqueue.
    void clear();
    void fill(double value, std::size_t offset, std::size_t count);
    void copy_from(const Buffer& source) { copy_from(source, 0, size_, 0); }
    void copy_from(const Buffer& source, std::size_t source_offset, std::size_t count, std::size_t offset);

private:
    Queue queue_;
    std::size_t width_;  ///< Bytes per number.
    std::size_t size_;
    Memory memory_;
};

}  // namespace spinodal

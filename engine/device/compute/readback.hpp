#pragma once

#include "engine/device/compute/buffer.hpp"

namespace spinodal {

/// Memory of the host that a device can copy to and from while the host goes on.
class PinnedMemory {
public:
    PinnedMemory(Queue queue, std::size_t bytes);
    PinnedMemory(const PinnedMemory&) = delete;
    PinnedMemory& operator=(const PinnedMemory&) = delete;
    ~PinnedMemory();

    std::span<std::byte> bytes() const { return bytes_; }

private:
    Queue queue_;
    cl::Buffer buffer_;
    std::vector<std::byte> plain_;  ///< In an ensemble, whose launches have pinned memory for all.
    std::span<std::byte> bytes_;
};

/// Reads a few numbers in two halves, so that several readings cost one wait.
class Readback {
public:
    /// Enqueues the copy. It replaces any earlier one.
    void start(const Buffer& source, std::size_t offset, std::size_t count);
    void start(const Buffer& source) { start(source, 0, source.size()); }
    /// Waits for the queue.
    std::vector<double> finish() const;

private:
    Queue queue_;
    std::unique_ptr<PinnedMemory> memory_;
    Precision precision_ = Precision::fp32;
    std::size_t count_ = 0;
};

}  // namespace spinodal

#pragma once

#include <span>

#include "engine/device/compute/memory.hpp"

namespace spinodal {

class SharedLaunches;
struct Command;

/// An in-order queue of work for a device. Copies are the same queue. In an ensemble it only notes its
/// commands down, and hands them to the SharedLaunches whenever the host waits.
class Queue {
public:
    Queue() = default;
    explicit Queue(cl::CommandQueue handle) : handle_(std::move(handle)) {}
    explicit Queue(std::shared_ptr<SharedLaunches> shared);

    /// It is not cleared.
    Memory allocate(std::size_t bytes) const;

    /// These only enqueue. Offsets are in bytes, and a pattern has four or eight.
    void copy(const Memory& from, std::size_t from_offset, const Memory& to, std::size_t to_offset,
              std::size_t bytes) const;
    void fill(const Memory& to, std::size_t offset, std::size_t bytes,
              std::span<const std::byte> pattern) const;
    void start_reading(const Memory& from, std::size_t offset, std::span<std::byte> to) const;

    /// These wait for the queue.
    void read(const Memory& from, std::size_t offset, std::span<std::byte> to) const;
    void write(const Memory& to, std::size_t offset, std::span<const std::byte> from) const;
    void finish() const;

    /// For anything else. What is enqueued there follows all earlier commands.
    const cl::CommandQueue& handle() const;
    cl::Context context() const { return handle_.getInfo<CL_QUEUE_CONTEXT>(); }

    /// Null outside an ensemble.
    SharedLaunches* shared() const;
    /// In an ensemble, adds a command to those that it has noted.
    void note(Command command) const;

private:
    struct Notes;

    /// Whether it has noted a move of that memory, as it does where the SharedLaunches can make it.
    bool has_noted(const Command& move) const;

    cl::CommandQueue handle_;
    std::shared_ptr<Notes> notes_;
};

}  // namespace spinodal

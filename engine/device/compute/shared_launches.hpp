#pragma once

#include <array>
#include <atomic>
#include <condition_variable>
#include <thread>

#include "engine/device/compute/readback.hpp"

namespace spinodal {

/// A kernel of an ensemble.
struct SharedKernel {
    cl::Kernel alone;
    /// Its wrapper for many members, or null where the driver cannot have one.
    cl::Kernel joint;
    cl_uint argument_count = 0;
    std::size_t largest_group = 0;
};

/// The arguments of one member's launch. They do not change once a command refers to them.
struct KernelArguments {
    struct Entry {
        Memory memory = {};
        std::string value = {};  ///< Its bytes; none for a pointer.

        bool operator==(const Entry&) const = default;
    };

    std::vector<Entry> entries;
    /// As kernels/core/ensemble.cl reads them. It is empty where some memory lies outside the arena.
    std::optional<std::string> row = {};

    void make_row();
};

/// A launch or, without a kernel, a move: a copy, a read, a write, or else a fill.
struct Command {
    struct Place {
        Memory memory = {};
        std::size_t offset = 0;
    };

    SharedKernel* kernel = nullptr;
    std::shared_ptr<const KernelArguments> arguments = {};
    std::size_t groups = 0;
    std::size_t items = 0;

    Place from = {};
    Place to = {};
    std::size_t bytes = 0;
    std::array<std::uint32_t, 2> pattern = {};
    const std::byte* from_host = nullptr;
    std::byte* to_host = nullptr;
};

/// Lets the runs of an ensemble share their launches, as one more axis of the same kernels.
///
/// Each run has a thread, and takes its own steps. When it waits for the device, it hands in the commands
/// that its Queue has noted. All lists that have come in meanwhile are then merged: those that call for the
/// same kernel next get one launch, whose work-groups read their arguments from a table. All memory lies in
/// one Arena, so that a table can point to it. What a run computes does not depend on its company.
class SharedLaunches {
public:
    /// `mover` holds kernels/core/ensemble.cl. The members' arrays take that many bytes together.
    SharedLaunches(cl::CommandQueue queue, const cl::Program& mover, std::size_t bytes);

    const cl::CommandQueue& queue() const { return queue_; }
    /// No memory where the arena is full. A launch with any other is made alone.
    Memory allocate(std::size_t bytes) { return arena_->allocate(bytes); }
    SharedKernel& kernel(const cl::Program& program, const std::string& name);
    static bool can_make(const Command& move);

    /// Returns when the device has done them all.
    void carry_out(std::span<const Command> commands);

    /// The launches that the members have asked for, and those that were made.
    std::pair<std::int64_t, std::int64_t> launch_counts() const { return {asked_, made_}; }

private:
    struct Request;
    class Round;

    void keep_serving(const std::stop_token& stop);
    void serve(const std::vector<Request*>& requests);

    cl::CommandQueue queue_;
    std::shared_ptr<Arena> arena_;
    /// What comes back from the device in a round, and what goes there. The host has a copy of both.
    Memory outbox_;
    Memory table_;
    PinnedMemory host_;
    cl::Kernel move_;

    std::mutex mutex_;
    std::map<std::pair<cl_program, std::string>, SharedKernel> kernels_;
    std::vector<Request*> waiting_;
    std::condition_variable_any has_requests_;
    std::atomic<std::int64_t> asked_ = 0;
    std::atomic<std::int64_t> made_ = 0;
    std::jthread server_;  ///< It makes all launches.
};

}  // namespace spinodal

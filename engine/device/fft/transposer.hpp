#pragma once

#include "engine/device/fft/pipeline.hpp"

namespace spinodal {

/// Moves a slab's work array between whole rows and whole columns. The device packs messages
/// (kernels/device/fft/vkfft/messages.cl), which cross pinned memory on the host. A large exchange goes in
/// rounds, so that the copies of one are hidden behind MPI's work on another.
class Transposer {
public:
    explicit Transposer(const Pipeline& pipeline);

    /// Forward is from rows to columns. It waits for the device, and for the other ranks.
    void exchange(Buffer& work, std::size_t channels, Direction direction);

private:
    void make_room(std::size_t rounds, std::size_t round_bytes);

    const Pipeline& pipeline_;
    std::size_t most_rows_;  ///< This and the next are those of the largest slab.
    std::size_t most_columns_;
    Kernel carry_;
    Buffer messages_;
    std::optional<PinnedMemory> staging_;
};

}  // namespace spinodal

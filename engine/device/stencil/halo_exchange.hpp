#pragma once

#include "engine/device/fft/pipeline.hpp"

namespace spinodal {

/// Brings the planes next to a slab from its two neighbours, by way of the host. The device can work on the
/// slab's interior between start() and finish().
class HaloExchange {
public:
    /// One row of cells in a buffer.
    struct Input {
        const Buffer& values;
        std::size_t row;
    };

    /// For up to so many inputs at once, and so many planes on either side. Throws a KeyError where a slab is
    /// thinner than that.
    HaloExchange(const Pipeline& pipeline, std::size_t inputs, std::size_t planes);

    /// For each input, the planes below the slab and then those above (kernels/device/stencil/places.cl).
    const Buffer& ghosts() const { return ghosts_; }

    /// Enqueues the copies of the inputs' outer planes to the host.
    void start(const std::vector<Input>& inputs);
    /// Waits for those, swaps them with the neighbours, and enqueues their copies into the ghosts.
    void finish();

private:
    /// The part of the host's memory for the planes of all inputs that go to one side, or come from it.
    std::span<std::byte> message(bool is_sent, int side) const;

    const Pipeline& pipeline_;
    std::size_t cells_;  ///< On one side of one input.
    std::size_t bytes_;
    std::size_t room_;  ///< In bytes, for one message.
    Buffer ghosts_;
    PinnedMemory host_;
    std::size_t inputs_ = 0;  ///< Of the present exchange.
    cl::Event copied_;
};

}  // namespace spinodal

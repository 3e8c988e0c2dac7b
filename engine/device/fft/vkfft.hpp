#pragma once

#include <memory>

#include "engine/device/compute/context.hpp"
#include "engine/device/fft/transform.hpp"

namespace spinodal {

/// Choices that affect speed and round-off only. Zero leaves one to VkFFT.
struct PlanOptions {
    std::size_t threads = 0;    ///< The size of a work-group to aim for.
    std::size_t coalesced = 0;  ///< The bytes that neighbouring work-items should touch together.
    std::size_t boost = 0;      ///< By how much that may shrink, where it spares a long axis its second pass.
    bool through_complex = false;  ///< A real transform is made from a complex one.
    /// Lines 2i and 2i + 1 of a batch of real 1D transforms may share a complex one. That is faster, but
    /// gives each the round-off of the larger, so it is only for rows of one array.
    bool pairs_lines = false;

    bool operator==(const PlanOptions&) const = default;
};

/// The part of VkFFT that is relied on: a transform in place, with the default placement. Its first pass may
/// read a packed input from elsewhere. The library is confined to this class, and Plan does the rest.
class Vkfft {
public:
    /// Takes no notice of the transform's placements. Out of place, it must not be complex to real.
    Vkfft(Context& context, const Transform& transform, const PlanOptions& options);
    ~Vkfft();

    /// "1.2.26".
    static std::string version();

    /// Whether it needs no detour through a convolution.
    static bool is_smooth(std::size_t points);
    /// Real rows must have three points or more, and odd ones must fit a work-group.
    static bool has_real_transform(const Device& device, const Transform& transform);

    /// The real numbers of `scratch`: no fewer than it will need, and just what it needs.
    static std::size_t estimate_scratch(const Device& device, const Transform& transform,
                                        const PlanOptions& options);
    std::size_t scratch_size() const { return scratch_size_; }

    void enqueue(cl::CommandQueue queue, Direction direction, const cl::Buffer& input, const cl::Buffer& data,
                 const cl::Buffer& scratch);

private:
    struct Library;
    std::unique_ptr<Library> library_;
    std::size_t scratch_size_ = 0;
};

}  // namespace spinodal

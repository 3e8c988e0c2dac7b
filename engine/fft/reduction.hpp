#pragma once

#include "engine/fft/pipeline.hpp"

namespace spinodal {

/// The host side of kernels/core/reduce.cl: runs one kernel that tallies, and adds up its groups on the
/// device.
class Reduction {
public:
    /// A result is four sums, then four maxima.
    static constexpr std::size_t result_size = 8;
    static constexpr std::size_t first_maximum = 4;

    static std::size_t group_size(const Device& device);

    /// The kernel visits `count` values, and its first argument takes the groups' totals.
    Reduction(const Pipeline& pipeline, const cl::Program& program, const char* name, std::size_t count);

    /// Enqueues it with the kernel's remaining arguments.
    template <typename... Arguments>
    const Buffer& operator()(const Arguments&... arguments) {
        into(result_, 0, arguments...);
        return result_;
    }

    /// The same, to that place in an array of results.
    template <typename... Arguments>
    void into(Buffer& results, int place, const Arguments&... arguments) {
        tally_.bind_last(arguments...).run_groups(group_count_, group_size_);
        add_up_.bind_last(results, place).run_groups(1, group_size_);
    }

private:
    std::size_t group_size_;
    std::size_t group_count_;
    Buffer groups_;
    Buffer result_;
    Kernel tally_;
    Kernel add_up_;
};

}  // namespace spinodal

#include "engine/fft/reduction.hpp"

#include <algorithm>
#include <bit>

namespace spinodal {

std::size_t Reduction::group_size(const Device& device) {
    // A CPU core does best with one item that walks its stretch in order.
    return device.is_gpu ? std::min<std::size_t>(128, std::bit_floor(device.largest_group)) : 1;
}

Reduction::Reduction(const Pipeline& pipeline, const cl::Program& program, const char* name,
                     std::size_t count)
    : group_size_(group_size(pipeline.context().device())),
      group_count_(std::clamp<std::size_t>(count / 1024, 1, 2048)),
      groups_(pipeline.make_buffer(group_count_ * result_size)),
      result_(pipeline.make_buffer(result_size)),
      tally_(pipeline.kernel(program, name)),
      add_up_(pipeline.kernel(program, "add_up_groups")) {
    tally_.bind(groups_);
    add_up_.bind(groups_, static_cast<int>(group_count_));
}

}  // namespace spinodal

#include "engine/device/fft/reduction.hpp"

#include <algorithm>
#include <bit>

namespace spinodal {

std::size_t Reduction::group_size(const Device& device) {
    // A CPU core does best with one item that walks its stretch in order.
    return device.is_gpu ? std::min<std::size_t>(128, std::bit_floor(device.largest_group)) : 1;
}

std::size_t Reduction::groups_for(std::size_t count) {
    return std::clamp<std::size_t>(count / least_share, 1, 1024);
}

std::vector<double> Reduction::combined(std::span<const double> groups, const Communicator& communicator) {
    std::vector<double> totals(groups.begin(), groups.begin() + result_size);
    for (std::size_t i = result_size; i < groups.size(); ++i) {
        double& total = totals[i % result_size];
        total = i % result_size < first_maximum ? total + groups[i] : std::max(total, groups[i]);
    }
    return communicator.size() > 1 ? combined(communicator.gathered(std::move(totals)), {}) : totals;
}

Reduction::Reduction(const Pipeline& pipeline, const Program& program, const std::string& name,
                     std::size_t count, std::optional<std::size_t> items)
    : communicator_(pipeline.communicator()),
      group_size_(items.value_or(group_size(pipeline.context().device()))),
      group_count_(groups_for(count)),
      groups_(pipeline.make_buffer(group_count_ * result_size)),
      tally_(pipeline.kernel(program, name)),
      add_up_(pipeline.kernel(program, "add_up_groups")) {}

}  // namespace spinodal

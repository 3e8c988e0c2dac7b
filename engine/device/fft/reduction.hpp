#pragma once

#include "engine/device/fft/pipeline.hpp"

namespace spinodal {

/// The host side of kernels/core/reduce.cl: runs one kernel that tallies, and adds up its groups.
class Reduction {
public:
    /// A result is four sums, then four maxima.
    static constexpr std::size_t result_size = 8;
    static constexpr std::size_t first_maximum = 4;
    /// The fewest values that are worth a group.
    static constexpr std::size_t least_share = 512;

    static std::size_t group_size(const Device& device);
    /// The groups that share so many values.
    static std::size_t groups_for(std::size_t count);
    /// Of the results of some groups on each rank.
    static std::vector<double> combined(std::span<const double> groups, const Communicator& communicator);

    /// The kernel visits `count` values, and its first argument takes the groups' totals. `items` is for a
    /// program with a GROUP of its own.
    Reduction(const Pipeline& pipeline, const Program& program, const std::string& name, std::size_t count,
              std::optional<std::size_t> items = {});

    /// The totals of some groups, on the device.
    struct Groups {
        const Buffer& totals;
        int count;
    };

    /// Runs it with the kernel's remaining arguments, and waits for the result.
    template <typename... Arguments>
    std::vector<double> operator()(const Arguments&... arguments) {
        tally_.bind(groups_, arguments...).run_groups(group_count_, group_size_);
        return combined(groups_.read(), communicator_);
    }

    /// For a kernel that adds them up itself. With one rank it does not wait.
    template <typename... Arguments>
    Groups groups(const Arguments&... arguments) {
        if (communicator_.size() > 1) {
            groups_.write((*this)(arguments...));
            return {groups_, 1};
        }
        tally_.bind(groups_, arguments...).run_groups(group_count_, group_size_);
        return {groups_, static_cast<int>(group_count_)};
    }

    /// To that place in an array of results, and with one rank without waiting. The program must include
    /// kernels/core/add_up.cl.
    template <typename... Arguments>
    void into(Buffer& results, int place, const Arguments&... arguments) {
        if (communicator_.size() > 1) return results.write((*this)(arguments...), place * result_size);
        tally_.bind(groups_, arguments...).run_groups(group_count_, group_size_);
        add_up_.bind(groups_, static_cast<int>(group_count_), results, place).run_groups(1, group_size_);
    }

private:
    Communicator communicator_;
    std::size_t group_size_;
    std::size_t group_count_;
    Buffer groups_;
    Kernel tally_;
    Kernel add_up_;
};

}  // namespace spinodal

#pragma once

#include <functional>

#include "engine/device/compute/context.hpp"
#include "engine/model/scenario/scenario.hpp"

namespace spinodal {

/// How to do many runs of about one scenario, where each alone would leave most of the device idle. On a CPU
/// they only overlap. On a GPU they share their launches.
struct SideBySide {
    /// One after the other.
    explicit SideBySide(std::shared_ptr<Context> usual) : context(std::move(usual)) {}
    /// With `are_all_kept`, a run keeps its memory when it is done.
    SideBySide(const std::shared_ptr<Context>& usual, const Scenario& scenario, std::size_t runs,
               bool are_all_kept = false);

    std::shared_ptr<Context> context;  ///< To build the runs in.
    std::size_t threads = 1;           ///< The runs that are worth doing at once.

    /// Calls `work` for each of so many runs, in their order. It also gets the number of its thread. Once one
    /// has thrown, no more are started, and the earliest of those errors is thrown again.
    void for_each(std::size_t runs,
                  const std::function<void(std::size_t run, std::size_t thread)>& work) const;
};

}  // namespace spinodal

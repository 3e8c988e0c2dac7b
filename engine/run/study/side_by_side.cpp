#include "engine/run/study/side_by_side.hpp"

#include <algorithm>
#include <atomic>
#include <thread>

#include "engine/device/compute/device.hpp"
#include "engine/run/simulation/capacity.hpp"
#include "engine/support/system/environment.hpp"

namespace spinodal {

std::size_t runs_side_by_side(const Device& device, const Scenario& scenario) {
    const double values =
        static_cast<double>(grid_of(scenario).cells()) * static_cast<double>(scenario.field_count());
    // A CPU's driver spreads each kernel over the cores itself, which pays from some thousands of values on.
    const double to_fill = std::min((1 << 16) / values, static_cast<double>(usable_cores()) / 2);
    if (device.is_gpu || to_fill < 2) return 1;
    const double to_fit = static_cast<double>(device.memory) / 4 / memory_needed(device, scenario);
    return static_cast<std::size_t>(std::clamp(std::min(to_fill, to_fit), 1.0, 16.0));
}

void for_each_run(std::size_t runs, std::size_t threads,
                  const std::function<void(std::size_t, std::size_t)>& work) {
    std::atomic<std::size_t> next = 0;
    std::vector<std::exception_ptr> errors(runs);
    const auto take_runs = [&](std::size_t thread) {
        for (std::size_t run = next++; run < runs; run = next++) {
            try {
                work(run, thread);
            } catch (...) {
                errors[run] = std::current_exception();
                next = runs;
            }
        }
    };
    {
        std::vector<std::jthread> others;
        for (std::size_t thread = 1; thread < std::min(threads, runs); ++thread)
            others.emplace_back(take_runs, thread);
        take_runs(0);
    }
    for (const std::exception_ptr& error : errors) {
        if (error) std::rethrow_exception(error);
    }
}

}  // namespace spinodal

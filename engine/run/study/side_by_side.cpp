#include "engine/run/study/side_by_side.hpp"

#include <algorithm>
#include <atomic>
#include <thread>

#include "engine/device/fft/backends.hpp"
#include "engine/run/simulation/capacity.hpp"
#include "engine/run/simulation/setup.hpp"
#include "engine/solver/stepping/schemes.hpp"
#include "engine/support/system/environment.hpp"

namespace spinodal {
namespace {

/// Fewer runs are quicker one after the other, and more threads would run out of open files.
constexpr std::size_t fewest_that_share = 6;
constexpr double most_that_share = 128;

/// VkFFT makes its own launches, and only NVIDIA's driver is known to get the joint kernels right.
bool can_share(const Device& device, const Scenario& scenario) {
    const bool has_own_transforms =
        plain_recipes(device, workload_of(scenario, device), scenario.backend).front().is_fused();
    return device.is_nvidia() &&
           (has_own_transforms || scheme_of(scenario).kind == Scheme::Kind::stabilised_explicit);
}

}  // namespace

SideBySide::SideBySide(const std::shared_ptr<Context>& usual, const Scenario& scenario, std::size_t runs,
                       bool are_all_kept)
    : context(usual) {
    const Device& device = usual->device();
    const double values =
        static_cast<double>(grid_of(scenario).cells()) * static_cast<double>(scenario.field_count());
    // A CPU's driver spreads each kernel over the cores itself, which pays from some thousands of values on.
    const double to_fill = device.is_gpu ? std::min((1 << 22) / values, most_that_share)
                                         : std::min({(1 << 16) / values, usable_cores() / 2.0, 16.0});
    if (to_fill < 2 || runs < 2) return;
    const double bytes_each = 1.25 * memory_needed(device, scenario) + (1 << 20);
    const double room =
        std::min(static_cast<double>(device.memory) / 4, 0.9 * static_cast<double>(device.largest_buffer));
    const auto count = static_cast<std::size_t>(
        std::clamp(std::min(to_fill, room / bytes_each), 1.0, static_cast<double>(runs)));
    if (device.is_gpu && (count < fewest_that_share || !can_share(device, scenario))) return;
    threads = count;
    const double bytes = std::min(room, bytes_each * static_cast<double>(are_all_kept ? runs : count));
    if (device.is_gpu) context = std::make_shared<Context>(*usual, static_cast<std::size_t>(bytes));
}

void SideBySide::for_each(std::size_t runs, const std::function<void(std::size_t, std::size_t)>& work) const {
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

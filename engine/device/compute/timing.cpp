#include "engine/device/compute/timing.hpp"

#include <algorithm>

#include "engine/support/system/stopwatch.hpp"

namespace spinodal {

double seconds_per_call(const Queue& queue, const std::function<void()>& enqueue, double budget) {
    constexpr std::size_t batches = 5;
    const auto time = [&](int calls) {
        const Stopwatch watch;
        for (int call = 0; call < calls; ++call) enqueue();
        queue.finish();
        return watch.seconds() / calls;
    };
    time(1);  // Some drivers finish compiling at the first launch.
    const double once = time(1);
    const auto calls = static_cast<int>(std::clamp(budget / batches / once, 1.0, 2000.0));
    std::vector<double> times;
    for (const Stopwatch watch; times.size() < batches && watch.seconds() + once < 4 * budget;)
        times.push_back(time(calls));
    std::ranges::sort(times);
    return times.empty() ? once : times[(times.size() - 1) / 2];
}

}  // namespace spinodal

#include "engine/support/system/parallel.hpp"

#include <algorithm>
#include <atomic>
#include <exception>
#include <memory>
#include <thread>
#include <vector>

#include "engine/support/system/environment.hpp"
#include "engine/support/system/os.hpp"

namespace spinodal {

void in_parallel(std::size_t count, std::size_t share,
                 const std::function<void(std::size_t, std::size_t)>& work) {
    const std::size_t stretches = (count + share - 1) / share;
    if (stretches == 1) return work(0, count);
    std::vector<std::exception_ptr> failures(stretches);
    std::atomic<std::size_t> next = 0;
    const auto serve = [&] {
        for (std::size_t own = next++; own < stretches; own = next++) {
            try {
                work(own * share, std::min(count, (own + 1) * share));
            } catch (...) {
                failures[own] = std::current_exception();
                next = stretches;
            }
        }
    };
    {
        std::vector<std::jthread> helpers;
        while (helpers.size() + 1 < std::min<std::size_t>(stretches, usable_cores()))
            helpers.emplace_back(serve);
        serve();
    }
    for (const std::exception_ptr& failure : failures) {
        if (failure) std::rethrow_exception(failure);
    }
}

void populate_in_parallel(void* start, std::size_t bytes) {
    constexpr std::size_t large_page = 2 << 20;
    if (bytes < 8 * large_page) return;
    std::align(large_page, large_page, start, bytes);
    in_parallel(bytes / large_page, 8, [&](std::size_t first, std::size_t end) {
        os::populate(static_cast<char*>(start) + first * large_page, (end - first) * large_page);
    });
}

}  // namespace spinodal

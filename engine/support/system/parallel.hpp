#pragma once

#include <algorithm>
#include <cstddef>
#include <functional>
#include <span>
#include <vector>

namespace spinodal {

/// Cuts 0 … count − 1 into stretches of `share` items, and calls `work` for each on the usable cores. The
/// stretches do not depend on the number of cores. It throws what the earliest stretch that failed threw.
void in_parallel(std::size_t count, std::size_t share,
                 const std::function<void(std::size_t first, std::size_t end)>& work);

/// Has the system provide that fresh memory on all cores, if it is large. One core that meets it page by page
/// takes ten times as long.
void populate_in_parallel(void* start, std::size_t bytes);

/// Makes room in an empty vector or string, in that way.
template <typename Container>
void reserve_in_parallel(Container& container, std::size_t count) {
    container.reserve(count);
    populate_in_parallel(container.data(), count * sizeof(container[0]));
}

/// One with so many zeros.
template <typename Container>
Container zeros(std::size_t count) {
    Container container;
    reserve_in_parallel(container, count);
    container.resize(count);
    return container;
}

/// The numbers as another type.
template <typename To, typename From>
std::vector<To> converted(std::span<const From> numbers) {
    auto result = zeros<std::vector<To>>(numbers.size());
    in_parallel(numbers.size(), 1 << 20, [&](std::size_t first, std::size_t end) {
        std::copy(&numbers[first], numbers.data() + end, &result[first]);
    });
    return result;
}

}  // namespace spinodal

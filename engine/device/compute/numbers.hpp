#pragma once

#include <algorithm>
#include <span>
#include <variant>
#include <vector>
#include "engine/support/system/parallel.hpp"

namespace spinodal {

/// Real numbers on the host, in the precision that they were computed in.
using Numbers = std::variant<std::vector<float>, std::vector<double>>;

inline std::size_t count_of(const Numbers& numbers) {
    return std::visit([](const auto& values) { return values.size(); }, numbers);
}

inline std::span<const std::byte> bytes_of(const Numbers& numbers) {
    return std::visit([](const auto& values) { return std::as_bytes(std::span(values)); }, numbers);
}

/// The `place`-th of `parts` equal parts, such as one field of all.
inline Numbers part_of(const Numbers& numbers, std::size_t place, std::size_t parts) {
    return std::visit(
        [&]<typename Values>(const Values& values) -> Numbers {
            const std::span part =
                std::span(values).subspan(place * (values.size() / parts), values.size() / parts);
            return converted<typename Values::value_type>(part);
        },
        numbers);
}

/// Both have the same precision.
inline void append(Numbers& numbers, const Numbers& more) {
    std::visit([&]<typename Values>(
                   Values& values) { std::ranges::copy(std::get<Values>(more), std::back_inserter(values)); },
               numbers);
}

inline std::vector<double> widened(Numbers numbers) {
    if (const auto* narrow = std::get_if<std::vector<float>>(&numbers))
        return converted<double>(std::span(*narrow));
    return std::get<std::vector<double>>(std::move(numbers));
}

}  // namespace spinodal

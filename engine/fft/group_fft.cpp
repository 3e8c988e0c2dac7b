#include "engine/fft/group_fft.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <numeric>
#include <utility>

#include "engine/compute/source.hpp"

namespace spinodal {
namespace {

/// Each divides `values`. The smallest comes first, where it needs no twiddles. Empty where there is no way.
std::vector<std::size_t> radices_of(std::size_t length, std::size_t values) {
    std::vector<std::size_t> radices;
    for (; length > 1; length /= radices.front()) {
        radices.insert(radices.begin(), std::gcd(length, values));
        if (radices.front() == 1) return {};
    }
    return radices;
}

/// The fewest that need the fewest passes, with at most 1024 work-items to a line if that can be.
std::size_t values_for(std::size_t length, std::size_t radix) {
    if (std::has_single_bit(length)) return std::min(length, radix);
    std::size_t values = 0;
    std::size_t fewest = 0;
    for (const std::size_t candidate : {3, 5, 6, 10, 12, 15, 20, 24, 30}) {
        const std::size_t passes = length % candidate == 0 ? radices_of(length, candidate).size() : 0;
        const bool has_one = length <= 1024 * values;
        if (passes == 0 || (has_one && (passes >= fewest || 2 * candidate > 3 * radix))) continue;
        values = candidate;
        fewest = passes;
    }
    return values;
}

Generated passes_macro(const std::vector<std::size_t>& radices) {
    std::string text;
    std::size_t done = 1;
    for (const std::size_t radix : radices)
        text += fmt::format(" PASS({}, {})", std::exchange(done, done * radix), radix);
    return {.macros = {{"PASSES", text}}};
}

}  // namespace

GroupFft::GroupFft(const Device& device, Precision precision, std::size_t length, std::size_t radix,
                   std::size_t lines, bool split)
    : length(length),
      values(values_for(length, radix)),
      lines(lines),
      parts(split ? 2 : 1),
      precision(precision) {
    // Quarters are slow, so they serve only where a single line does not fit in halves.
    const std::size_t most = precision == Precision::fp64 && lines == 1 ? 4 : 2;
    while (parts < most && local_bytes() > device.local_memory) parts *= 2;
}

std::size_t GroupFft::local_bytes() const {
    // With the gaps that slot() leaves, and room for the modes 0 to length/2 whole.
    const std::size_t width = 2 * real_bytes(precision) / parts;
    const std::size_t period =
        std::min(values, std::max(128 / width / lines, radices_of(length, values).front()));
    const std::size_t gaps = std::has_single_bit(length) && 128 / width / lines > 1 ? length / period : 0;
    return (length + gaps + 7) / 4 * 4 * lines * width;
}

bool GroupFft::fits(const Device& device) const {
    return group_size() <= device.largest_group && local_bytes() <= device.local_memory;
}

Generated GroupFft::macros(std::size_t twiddles) const {
    return spinodal::macros({{"LENGTH", length},
                             {"VALUES", values},
                             {"LINES", lines},
                             {"PARTS", parts},
                             {"SCRATCH", local_bytes() / 2 / real_bytes(precision)},
                             {"TWIDDLES", twiddles}}) +
           passes_macro(radices_of(length, values)) +
           Generated{.macros = {{"PART", parts == 1   ? "whole"
                                         : parts == 2 ? "halves"
                                                      : "quarters"}}};
}

}  // namespace spinodal

#include "engine/device/fft/group_fft.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <bit>
#include <map>
#include <tuple>

#include "engine/device/compute/source.hpp"

namespace spinodal {
namespace {

constexpr std::array<std::size_t, 14> known_radices{2, 3, 4, 5, 6, 8, 10, 12, 15, 16, 20, 24, 30, 32};

using Radices = std::vector<std::size_t>;

/// The points that a work-item holds in a pass of that radix.
std::size_t held_in(std::size_t radix, std::size_t values) {
    return (values + radix - 1) / radix * radix;
}

/// Points go back to their work-items after a last radix that does not divide `values`.
std::size_t exchanges_of(const Radices& radices, std::size_t values) {
    return radices.size() - (values % radices.back() == 0 ? 1 : 0);
}

/// Those with the fewest exchanges, and of these the ones that start smallest, since the first needs no
/// twiddles. It divides `values`.
Radices radices_of(std::size_t length, std::size_t values) {
    std::map<std::size_t, Radices> best{{1, {}}};  // For the last so many points.
    for (std::size_t part = 2; part <= length; ++part) {
        if (length % part != 0) continue;
        const std::size_t most_held = part == length ? values : std::max<std::size_t>(values * 5 / 4, 10);
        for (const std::size_t radix : known_radices) {
            if (part % radix != 0 || held_in(radix, values) > most_held || !best.contains(part / radix))
                continue;
            Radices all = best[part / radix];
            all.insert(all.begin(), radix);
            if (!best.contains(part) || exchanges_of(all, values) < exchanges_of(best[part], values))
                best[part] = all;
        }
    }
    return best[length];
}

/// About as many as are wanted, with at most 1024 work-items to a line if that can be. The pairing of real
/// rows needs an even number for an even length.
std::size_t values_for(std::size_t length, std::size_t wanted) {
    if (std::has_single_bit(length)) return std::min(length, wanted);
    std::map<std::tuple<bool, std::size_t, std::size_t, std::size_t>, std::size_t> ranked;
    for (const std::size_t values : known_radices) {
        if (length % values != 0 || values % 2 != length % 2) continue;
        const std::size_t near = std::clamp(values, wanted / 2 + 1, wanted * 3 / 2);
        ranked[{length > 1024 * values, std::max(values, near) - std::min(values, near),
                exchanges_of(radices_of(length, values), values), values}] = values;
    }
    return ranked.begin()->second;
}

Generated passes_macro(const Radices& radices, std::size_t values) {
    std::string text;
    std::size_t done = 1;
    std::size_t most_held = values;
    for (std::size_t i = 0; i < radices.size(); done *= radices[i++]) {
        text += fmt::format(" PASS({}, {}, {})", done, radices[i],
                            i + 1 < radices.size() ? radices[i + 1] : values);
        most_held = std::max(most_held, held_in(radices[i], values));
    }
    return Generated{.macros = {{"PASSES", text}}} + macros({{"MOST_HELD", most_held}});
}

}  // namespace

GroupFft::GroupFft(const Device& device, Precision precision, std::size_t length, std::size_t radix,
                   std::size_t lines, bool split)
    : length(length),
      values(values_for(length, radix)),
      radices(radices_of(length, values)),
      lines(lines),
      parts(split ? 2 : 1),
      precision(precision),
      is_on_a_cpu(!device.is_gpu) {
    // Quarters are slow, so they serve only where a single line does not fit in halves.
    const std::size_t most = precision == Precision::fp64 && lines == 1 ? 4 : 2;
    while (parts < most && local_bytes() > device.local_memory) parts *= 2;
}

std::size_t GroupFft::local_bytes() const {
    // With the gaps that slot() leaves, and room for the modes 0 to length/2 whole, or for three sums of each
    // work-item.
    const std::size_t width = 2 * real_bytes(precision) / parts;
    const std::size_t per_bank_row = std::has_single_bit(length) ? 128 / width / lines : 0;
    std::size_t gaps = 0;
    for (std::size_t done = 1, i = 0; i + 1 < radices.size() && done < per_bank_row; done *= radices[i++])
        gaps = std::max(gaps, length / std::max(per_bank_row, done * radices[i]) * done);
    return std::max((length + gaps + 7) / 4 * 4 * lines * width,
                    (3 * group_size() + 1) * real_bytes(precision));
}

bool GroupFft::fits(const Device& device) const {
    return group_size() <= device.largest_group && local_bytes() <= device.local_memory;
}

Generated GroupFft::macros(std::size_t twiddles) const {
    return spinodal::macros({{"ON_A_CPU", is_on_a_cpu ? 1 : 0},
                             {"LENGTH", length},
                             {"VALUES", values},
                             {"LINES", lines},
                             {"PARTS", parts},
                             {"SCRATCH", local_bytes() / 2 / real_bytes(precision)},
                             {"TWIDDLES", twiddles}}) +
           passes_macro(radices, values) +
           Generated{.macros = {{"PART", parts == 1   ? "whole"
                                         : parts == 2 ? "halves"
                                                      : "quarters"}}};
}

}  // namespace spinodal

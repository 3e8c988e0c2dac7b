#include "engine/io/raster/threshold.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <tuple>
#include <vector>

namespace spinodal {
namespace {

struct Split {
    double level = 0;
    std::array<double, 2> means{};  ///< Below and above it.
};

/// Moves the level to the middle of the two means until it rests. From −∞ it first goes to the mean of all.
Split settled(std::span<const double> values, double level) {
    Split split{level};
    for (int round = 0; round < 100; ++round) {
        std::array<double, 2> sums{};
        std::array<double, 2> counts{};
        for (const double value : values) {
            if (!std::isfinite(value)) continue;
            sums[value > split.level ? 1 : 0] += value;
            counts[value > split.level ? 1 : 0] += 1;
        }
        split.means = {sums[0] / counts[0], sums[1] / counts[1]};
        const double next = std::isinf(split.level) ? split.means[1] : (split.means[0] + split.means[1]) / 2;
        if (std::isnan(next) || next == split.level) break;
        split.level = next;
    }
    return split;
}

/// Whether far fewer values lie around the level than around either mean.
bool is_in_a_valley(std::span<const double> values, const Split& split) {
    const double reach = (split.means[1] - split.means[0]) / 4;
    const auto around = [&](double centre) {
        return std::ranges::count_if(values, [&](double value) { return std::abs(value - centre) < reach; });
    };
    return 2 * around(split.level) < std::min(around(split.means[0]), around(split.means[1]));
}

/// The count, the sum and the sum of squares of some values.
struct Moments {
    double count = 0;
    double sum = 0;
    double squares = 0;

    double mean() const { return sum / count; }
    double scatter() const { return squares - sum * sum / count; }
    Moments plus(const Moments& other, double sign = 1) const {
        return {count + sign * other.count, sum + sign * other.sum, squares + sign * other.squares};
    }
};

/// How badly two normal distributions of one width fit the two parts (Kittler and Illingworth, 1986). Unlike
/// Otsu's measure, it does not favour parts of equal size. The values are in bins' widths.
double misfit(const Moments& below, const Moments& above) {
    const double all = below.count + above.count;
    const auto entropy = [&](double count) { return -count / all * std::log(count / all); };
    return std::log(std::max((below.scatter() + above.scatter()) / all, 1.0 / 12)) / 2 +
           entropy(below.count) + entropy(above.count);
}

}  // namespace

double two_phase_threshold(std::span<const double> values) {
    const Split first = settled(values, -INFINITY);
    if (!(first.means[0] < first.means[1]) || is_in_a_valley(values, first)) return first.level;

    double low = INFINITY;
    double high = -INFINITY;
    for (const double value : values) {
        if (std::isfinite(value))
            std::tie(low, high) = std::pair(std::min(low, value), std::max(high, value));
    }
    constexpr std::size_t bin_count = 4096;
    const double width = (high - low) / bin_count;
    if (!std::isnormal(width)) return first.level;
    std::vector<Moments> bins(bin_count + 1);
    std::array<Moments, 2> parts;
    for (const double value : values) {
        if (!std::isfinite(value)) continue;
        const double x = (value - low) / width;
        for (Moments* moments :
             {&bins.at(static_cast<std::size_t>(x)), &parts.at(value > first.level ? 1 : 0)})
            *moments = moments->plus({1, x, x * x});
    }

    // Another level at rest must fit clearly better.
    double least = misfit(parts[0], parts[1]) - 0.01;
    double best = NAN;
    Moments below;
    for (std::size_t bin = 0; bin < bin_count; ++bin) {
        below = below.plus(bins[bin]);
        const Moments above = parts[0].plus(parts[1]).plus(below, -1);
        const double middle = (below.mean() + above.mean()) / 2;
        if (above.count == 0 || std::abs(middle - static_cast<double>(bin + 1)) > 1 ||
            misfit(below, above) >= least)
            continue;
        least = misfit(below, above);
        best = low + middle * width;
    }
    return std::isnan(best) ? first.level : settled(values, best).level;
}

}  // namespace spinodal

#include "engine/io/raster/threshold.hpp"
#include "engine/support/system/parallel.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>
#include <tuple>
#include <utility>
#include <vector>

namespace spinodal {
namespace {

struct Split {
    double level = 0;
    std::array<double, 2> means{};  ///< Below and above it.
};

/// Moves the level to the middle of the two means until it rests. `all` has the tally of all values first.
Split settled(const Distribution& values, const Distribution::Tally& all, double level) {
    Split split{level};
    for (int round = 0; round < 100; ++round) {
        const Distribution::Tally above = values.tally({split.level, split.level});
        split.means = {(all.sums[0] - above.sums[0]) / (all.counts[0] - above.counts[0]),
                       above.sums[0] / above.counts[0]};
        const double next = (split.means[0] + split.means[1]) / 2;
        if (!std::isfinite(next) ||
            std::abs(std::exchange(split.level, next) - next) <= 1e-6 * (split.means[1] - split.means[0]))
            break;
    }
    return split;
}

/// Whether far fewer values lie around the level than around either mean.
bool is_in_a_valley(const Distribution& values, const Split& split) {
    const double reach = (split.means[1] - split.means[0]) / 4;
    const auto around = [&](double centre) {
        const std::array counts = values.tally({centre - reach, centre + reach}).counts;
        return counts[0] - counts[1];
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

Distribution::Tally HostValues::tally(std::array<double, 2> levels) const {
    constexpr std::size_t share = 1 << 18;
    std::vector<Tally> parts(values_.size() / share + 1);
    in_parallel(values_.size(), share, [&](std::size_t first, std::size_t end) {
        Tally own;
        for (const double value : values_.subspan(first, end - first)) {
            own.has_infinity |= std::isinf(value);
            if (!std::isfinite(value)) continue;
            for (const int i : {0, 1}) {
                own.counts[i] += value > levels[i] ? 1 : 0;
                own.sums[i] += value > levels[i] ? value : 0;
            }
            own.least = std::min(own.least, value);
            own.largest = std::max(own.largest, value);
        }
        parts[first / share] = own;
    });
    return std::accumulate(parts.begin(), parts.end(), Tally(), [](const Tally& a, const Tally& b) {
        return Tally{{a.counts[0] + b.counts[0], a.counts[1] + b.counts[1]},
                     {a.sums[0] + b.sums[0], a.sums[1] + b.sums[1]},
                     std::min(a.least, b.least),
                     std::max(a.largest, b.largest),
                     a.has_infinity || b.has_infinity};
    });
}

std::vector<double> HostValues::counts(Range range, std::size_t bins) const {
    std::vector<double> counts(bins);
    const auto count = static_cast<double>(bins);
    for (const double value : values_) {
        const double place = (value - range.low) / range.width() * count;
        if (!std::isnan(place)) ++counts[static_cast<std::size_t>(std::clamp(place, 0.0, count - 1))];
    }
    return counts;
}

double two_phase_threshold(const Distribution& values) {
    const Distribution::Tally all = values.tally({-INFINITY, INFINITY});
    if (all.counts[0] == 0) return -INFINITY;
    const Split first = settled(values, all, all.sums[0] / all.counts[0]);
    if (!std::isfinite(first.means[0] + first.means[1]) || is_in_a_valley(values, first)) return first.level;
    constexpr std::size_t bin_count = 4096;
    const double low = all.least;
    const double width = (all.largest - low) / bin_count;
    if (!std::isnormal(width)) return first.level;
    std::vector<Moments> bins;
    std::array<Moments, 2> parts;
    for (const double count : values.counts({low, all.largest}, bin_count)) {
        const double x = static_cast<double>(bins.size()) + 0.5;
        Moments& part = parts.at(low + x * width > first.level ? 1 : 0);
        part = part.plus(bins.emplace_back(Moments{count, count * x, count * x * x}));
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
    return std::isnan(best) ? first.level : settled(values, all, best).level;
}

}  // namespace spinodal

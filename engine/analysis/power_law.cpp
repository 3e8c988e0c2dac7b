#include "engine/analysis/power_law.hpp"

#include <random>

namespace spinodal {

double Series::at(double time) const {
    const std::size_t next = std::ranges::upper_bound(times, time) - times.begin();
    if (next > 0 && times[next - 1] == time) return values[next - 1];
    if (next == 0 || next == times.size()) return NAN;
    const Range span{times[next - 1], times[next]};
    const Range ends{values[next - 1], values[next]};
    if (span.low > 0 && ends.low > 0 && ends.high > 0)
        return ends.low *
               std::pow(ends.high / ends.low, std::log(time / span.low) / std::log(span.high / span.low));
    return ends.low + ends.width() * (time - span.low) / span.width();
}

Series length_series(const std::vector<Row>& rows, const LengthKind& kind, std::size_t field) {
    Series series;
    for (const Row& row : rows) series.add(row.sample.time, kind.of(row.sample, field).value_or(NAN));
    return series;
}

Range fit_window(const std::vector<double>& chosen, double last_time) {
    return chosen.empty() ? Range{last_time / 10, last_time}
                          : Range{chosen[0], std::min(chosen[1], last_time)};
}

std::optional<PowerLaw> fit_power_law(const Series& series, Range window) {
    constexpr int half = 10;
    if (!(window.low > 0 && window.width() > 0)) return std::nullopt;
    const double middle = std::sqrt(window.low * window.high);
    double sum = 0;
    double snapshot = 0;
    double spread = 0;
    for (int i = -half; i <= half; ++i) {
        const double x = std::log(window.high / middle) * i / half;
        const double y = std::log(series.at(std::clamp(middle * std::exp(x), window.low, window.high)));
        sum += y;
        snapshot += x * y;
        spread += x * x;
    }
    const double exponent = snapshot / spread;
    if (!std::isfinite(exponent)) return std::nullopt;
    return PowerLaw{exponent, std::exp(sum / (2 * half + 1)) / std::pow(middle, exponent), window};
}

double local_slope(const Series& series, double time) {
    const std::optional<PowerLaw> law =
        fit_power_law(series, {time / std::numbers::sqrt2, time * std::numbers::sqrt2});
    return law ? law->exponent : NAN;
}

Estimate estimate_of(const std::vector<double>& values) {
    Estimate found{.mean = 0};
    double squares = 0;
    for (const double value : values) {
        if (std::isnan(value)) continue;
        const double offset = value - found.mean;
        found.mean += offset / ++found.count;
        squares += offset * (value - found.mean);
    }
    if (found.count == 0) return {};
    if (found.count > 1) found.error = std::sqrt(squares / (found.count - 1) / found.count);
    return found;
}

Range resampled_interval(const std::vector<double>& values) {
    if (values.size() < 2) return {NAN, NAN};
    std::mt19937_64 random;  // The standard fixes its numbers, but not those of its distributions.
    std::vector<double> means(10'000);
    for (double& mean : means) {
        for (std::size_t i = 0; i < values.size(); ++i) mean += values[random() % values.size()];
        mean /= static_cast<double>(values.size());
    }
    std::ranges::sort(means);
    return {means[means.size() / 40], means[means.size() - 1 - means.size() / 40]};
}

}  // namespace spinodal

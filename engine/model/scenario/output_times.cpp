#include "engine/model/scenario/output_times.hpp"

#include <fmt/format.h>

#include <cmath>
#include <functional>
#include <limits>

#include "engine/support/text/words.hpp"

namespace spinodal {
namespace {

constexpr double never = std::numeric_limits<double>::infinity();

/// Times that are numbered by whole numbers, in both directions.
struct Ladder {
    const char* key;
    double first;  ///< No time is earlier.
    std::function<double(double)> time_of;
    std::function<double(double)> number_of;

    /// The first from `time` on. Each is rounded, so that 3 × 0.1 is the 0.3 that someone types.
    double from(double time) const {
        time = std::max(time, first);
        for (double number = std::floor(number_of(time)); std::abs(number) < 1e14; ++number) {
            const double rung = number_from<double>(fmt::format("{:.15g}", time_of(number))).value_or(never);
            if (rung >= time) return rung;
        }
        return never;
    }
};

std::vector<Ladder> ladders_of(const Scenario& scenario) {
    std::vector<Ladder> ladders;
    if (const double gap = scenario.output_every.value_or(0); gap > 0) {
        ladders.push_back({"output.every", scenario.output_from.value_or(0),
                           [gap](double number) { return number * gap; },
                           [gap](double time) { return time / gap; }});
    }
    if (const double count = scenario.output_per_decade.value_or(0); count > 0) {
        ladders.push_back({"output.per_decade", scenario.output_from.value_or(1),
                           [count](double number) { return std::pow(10, number / count); },
                           [count](double time) { return count * std::log10(time); }});
    }
    return ladders;
}

double output_time_from(const Scenario& scenario, double time) {
    const auto listed = std::ranges::lower_bound(scenario.output_times, time);
    double first = never;
    if (listed != scenario.output_times.end()) first = *listed;
    for (const Ladder& ladder : ladders_of(scenario)) first = std::min(first, ladder.from(time));
    return first;
}

}  // namespace

double next_output_time(const Scenario& scenario, double time) {
    return output_time_from(scenario, std::nextafter(time, never));
}

bool is_output_time(const Scenario& scenario, double time) {
    return output_time_from(scenario, time) == time;
}

std::vector<double> output_times_to_end(const Scenario& scenario) {
    std::vector<double> times;
    for (double time = output_time_from(scenario, 0); time <= scenario.end;
         time = next_output_time(scenario, time))
        times.push_back(time);
    return times;
}

void check_output_times(const Scenario& scenario) {
    constexpr double most = 10'000;
    for (const Ladder& ladder : ladders_of(scenario)) {
        const double count =
            ladder.number_of(scenario.end.value_or(ladder.first)) - ladder.number_of(ladder.first);
        if (count > most + 0.5) {
            throw KeyError(ladder.key,
                           fmt::format("gives {:.6g} snapshots up to time.end, and a series has at most {}. "
                                       "Space them more widely, or start later with output.from",
                                       count, most));
        }
    }
}

}  // namespace spinodal

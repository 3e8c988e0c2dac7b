// What a verification has found, as JSON, as a table and in words.

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "engine/io/results/csv.hpp"
#include "engine/run/study/verification.hpp"

namespace spinodal {

int Verification::Column::digits() const {
    const double share = (time_errors.back() + grid_errors.back()) / std::abs(values.back());
    return std::isnan(share) ? (values.back() == 0 ? 15 : 0)
                             : static_cast<int>(std::clamp(std::floor(-std::log10(share)), 0.0, 15.0));
}

Json Verification::json() const {
    Json all{{"time", times.back()},  {"columns", Json::object()}, {"field_converged_until", converged_until},
             {"chaotic", is_chaotic}, {"noisy", is_noisy},         {"finer_grid", finer_grid},
             {"advice", advice}};
    for (const Column& column : columns) {
        Json& own = all["columns"][column.name] = {{"value", column.values.back()},
                                                   {"time_error", column.time_errors.back()},
                                                   {"grid_error", column.grid_errors.back()},
                                                   {"digits", column.digits()}};
        if (is_chaotic || is_noisy) own["spread"] = column.spread;
    }
    return all;
}

std::string Verification::csv() const {
    std::string text = "time,fields_time_error,fields_grid_error";
    const std::span others = std::span(columns).subspan(1);
    for (const Column& column : others)
        text += fmt::format(",{0},{0}_time_error,{0}_grid_error", column.name);
    for (std::size_t i = 0; i < times.size(); ++i) {
        text += fmt::format("\n{},{},{}", times[i], field_time_errors[i], field_grid_errors[i]);
        for (const Column& column : others)
            text += fmt::format(",{},{},{}", number_cell(column.values[i]),
                                number_cell(column.time_errors[i]), number_cell(column.grid_errors[i]));
    }
    return text + '\n';
}

std::vector<std::string> Verification::lines() const {
    std::vector<std::string> all;
    for (const Column& column : columns) {
        const bool is_given =
            column.name == "time" && column.time_errors.back() + column.grid_errors.back() == 0;
        if (is_given || std::isnan(column.values.back())) continue;
        all.push_back(fmt::format(
            "{} = {:.8g}, ± {:.1e} from the steps and ± {:.1e} from the grid: {} digits hold.", column.name,
            column.values.back(), column.time_errors.back(), column.grid_errors.back(), column.digits()));
    }
    all.push_back(converged_until == times.back()
                      ? fmt::format("The fields are converged to {:.0f}% up to the end, t = {:g}.",
                                    100 * fair_field_error, converged_until)
                      : fmt::format("The fields are converged to {:.0f}% only up to t = {:g}.",
                                    100 * fair_field_error, converged_until));
    if (is_chaotic || is_noisy)
        all.push_back(fmt::format(
            "The history is {}, so only its statistics can hold. The figures are means over {} seeds.",
            is_chaotic ? "chaotic" : "noisy", seeds));
    std::ranges::copy(advice, std::back_inserter(all));
    if (advice.empty()) all.emplace_back("Nothing needs to change.");
    return all;
}

}  // namespace spinodal

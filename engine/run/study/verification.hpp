#pragma once

#include <cmath>
#include <memory>

#include "engine/model/scenario/scenario.hpp"
#include "engine/run/study/progress.hpp"
#include "engine/support/text/json.hpp"

namespace spinodal {

/// How far a run can be trusted. It is done as it stands, with shorter steps, and with those on a finer grid.
struct Verification {
    /// Fields count as converged while they differ by less than this share of their variation.
    static constexpr double fair_field_error = 0.05;
    /// The runs in each mean, where only statistics can be compared.
    static constexpr std::int64_t seeds = 8;

    /// One column of energy.csv, at each of the `times`.
    struct Column {
        std::string name;
        std::vector<double> values = {};
        std::vector<double> time_errors = {};
        std::vector<double> grid_errors = {};
        /// For a chaotic or noisy run: the standard deviation of the last value among seeds. The values are
        /// then means over seeds, and the errors are those of the means.
        double spread = NAN;

        /// Those of the last value that hold.
        int digits() const;
    };

    std::vector<double> times;
    std::vector<Column> columns;
    /// The errors of the fields, as shares of their variation.
    std::vector<double> field_time_errors;
    std::vector<double> field_grid_errors;
    double converged_until = 0;
    bool is_chaotic = false;
    bool is_noisy = false;
    std::string finer_grid;
    /// What to change; nothing where all holds.
    std::vector<std::string> advice;

    Json json() const;
    std::string csv() const;
    std::vector<std::string> lines() const;
};

/// Throws Stopped, or what a run does.
Verification verify(const std::shared_ptr<Context>& context, Scenario scenario, const Observer& observer);

}  // namespace spinodal

#pragma once

#include <filesystem>

#include "engine/run/study/coarsening.hpp"
#include "engine/run/study/sweep.hpp"

namespace spinodal {

/// What the finished runs of a sweep add up to, whichever process ran them.
struct SweepResults {
    /// The seeds of one combination.
    struct Ensemble {
        std::string name;
        std::vector<double> times;  ///< 0, twenty to a decade, those that the scenario names, and the end.
        /// For each column of the energy table, at those times.
        std::map<std::string, std::vector<Estimate>> means;
        Range window;
        std::array<Estimate, length_kinds.size()> exponents;
        std::array<Range, length_kinds.size()> intervals;
        std::string warning;
    };

    std::vector<RunStanding> standings;  ///< Of each run of the plan.
    std::vector<Range> last_ranges;      ///< Of each run, for the field that the view picks.
    std::vector<Ensemble> ensembles;     ///< Of each point.

    std::size_t finished() const;
    std::size_t failed() const;
    /// The exponents and warnings, in words.
    std::vector<std::string> lines() const;
};

/// Reads the runs, and writes sweep.csv, means.csv, exponents.csv and runs.csv.
SweepResults gather_sweep(const std::filesystem::path& folder, const SweepPlan& plan);

/// The name of a length's column.
std::string length_column(const LengthKind& kind, const Scenario& scenario);

}  // namespace spinodal

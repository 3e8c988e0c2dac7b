#pragma once

#include <filesystem>
#include <memory>
#include <stop_token>

#include "engine/model/scenario/scenario.hpp"

namespace spinodal {

class Simulation;

/// Measurements that a model is to be fitted to.
class FitData {
public:
    virtual ~FitData() = default;

    /// Runs a simulation that stands at its start, and returns what it has for each of the `measured` values.
    virtual std::vector<double> predict(Simulation& simulation, const std::stop_token& stop) const = 0;

    std::vector<double> measured;
    std::vector<double> weights;  ///< One over the likely error of each, up to a common factor.
    /// Values whose errors may go together share a number here. Without any, each errs by itself.
    std::vector<int> clusters;

    /// Some of the values, from `first` on, as a curve to draw.
    struct Curve {
        std::string x_name;
        std::string y_name;
        std::size_t first = 0;
        std::vector<double> x = {};
    } curve;
};

/// From a table of columns against time, a series of S(k), or a folder of snapshots with an index.csv.
/// `columns` chooses among those of a table. Throws an InputError that names the file.
std::unique_ptr<FitData> read_fit_data(const std::filesystem::path& path, const Scenario& scenario,
                                       const std::vector<std::string>& columns = {},
                                       const std::string& decimal = {});

}  // namespace spinodal

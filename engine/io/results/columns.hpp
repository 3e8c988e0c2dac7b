#pragma once

#include <string>

#include "engine/analysis/sample.hpp"
#include "engine/model/scenario/scenario.hpp"

namespace spinodal {

/// The columns of the energy table, in their order. A missing value is NaN.
class Columns {
public:
    Columns(std::vector<std::string> fields, std::size_t probes, std::vector<std::string> measures = {})
        : fields_(std::move(fields)), probes_(probes), measures_(std::move(measures)) {}
    /// With room for the probes and the measures of the scenario, and of every row.
    explicit Columns(const Scenario& scenario, const std::vector<Row>& rows = {});

    std::vector<std::string> names(const std::string& before_measures = {}) const;
    std::vector<double> values(Sample sample) const;
    Sample sample(const std::vector<double>& values) const;

private:
    template <typename Visit>
    void walk(Sample& sample, const Visit& visit) const;

    std::vector<std::string> fields_;
    std::size_t probes_ = 0;
    std::vector<std::string> measures_;
};

}  // namespace spinodal

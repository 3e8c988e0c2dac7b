#pragma once

#include <string>

#include "engine/analysis/sample.hpp"

namespace spinodal {

/// The columns of the energy table, in their order. A missing value is NaN.
class Columns {
public:
    Columns(std::vector<std::string> fields, std::size_t probes)
        : fields_(std::move(fields)), probes_(probes) {}
    /// With room for the probes of every row.
    Columns(std::vector<std::string> fields, const std::vector<Row>& rows);

    std::size_t probes() const { return probes_; }
    std::vector<std::string> names() const;
    std::vector<double> values(Sample sample) const;
    Sample sample(const std::vector<double>& values) const;

private:
    template <typename Visit>
    void walk(Sample& sample, const Visit& visit) const;

    std::vector<std::string> fields_;
    std::size_t probes_ = 0;
};

}  // namespace spinodal

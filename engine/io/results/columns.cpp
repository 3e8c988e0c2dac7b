#include "engine/io/results/columns.hpp"

#include <cmath>
#include <span>

namespace spinodal {

Columns::Columns(const Scenario& scenario, const std::vector<Row>& rows)
    : fields_(scenario.field_names()),
      probes_(scenario.probes.size()),
      measures_(scenario.measure_columns()) {
    for (const Row& row : rows) {
        probes_ = std::max(probes_, row.sample.fields.front().probes.size());
        for (const Measure& measure : row.sample.measures) {
            if (std::ranges::count(measures_, measure.name) == 0) measures_.push_back(measure.name);
        }
    }
}

/// `visit` gets the stem of each column's name, its field or else null, the number of its probe or else 0,
/// and a value that it may change. Released columns keep their places, so new ones go last.
template <typename Visit>
void Columns::walk(Sample& sample, const Visit& visit) const {
    const auto whole = [&]<typename Number>(const char* stem, Number& number) {
        auto value = static_cast<double>(number);
        visit(stem, nullptr, 0, value);
        number = std::abs(value) < static_cast<double>(std::numeric_limits<Number>::max())
                     ? static_cast<Number>(value)
                     : 0;
    };
    const auto optional = [&](const char* stem, const std::string* field, std::optional<double>& number) {
        double value = number.value_or(NAN);
        visit(stem, field, 0, value);
        number = std::isnan(value) ? std::nullopt : std::optional(value);
    };
    sample.fields.resize(fields_.size());
    visit("time", nullptr, 0, sample.time);
    visit("free_energy", nullptr, 0, sample.energy);
    whole("step", sample.step);
    visit("dt", nullptr, 0, sample.dt);
    for (std::size_t i = 0; i < fields_.size(); ++i) {
        FieldFigures& field = sample.fields[i];
        visit("mean", &fields_[i], 0, field.mean);
        visit("min", &fields_[i], 0, field.min);
        visit("max", &fields_[i], 0, field.max);
        optional("length", &fields_[i], field.length);
        field.probes.resize(probes_, NAN);
        for (std::size_t j = 0; j < probes_; ++j) visit("probe", &fields_[i], j + 1, field.probes[j]);
        std::erase_if(field.probes, [](double value) { return std::isnan(value); });
    }
    whole("newton_iterations", sample.newton_iterations);
    whole("cg_iterations", sample.cg_iterations);
    for (std::size_t i = 0; i < fields_.size(); ++i)
        optional("correlation_length", &fields_[i], sample.fields[i].correlation_length);
    optional("energy_length", nullptr, sample.energy_length);
    std::vector<Measure> measures;
    for (const std::string& name : measures_) {
        double value = sample.measure(name);
        visit(name.c_str(), nullptr, 0, value);
        if (!std::isnan(value)) measures.push_back({name, value});
    }
    sample.measures = std::move(measures);
}

std::vector<std::string> Columns::names(const std::string& before_measures) const {
    std::vector<std::string> all;
    Sample any;
    walk(any, [&](const char* stem, const std::string* field, std::size_t probe, double) {
        all.push_back(stem + (probe > 0 ? std::to_string(probe) : "") +
                      (field != nullptr ? '_' + *field : ""));
    });
    for (std::string& name : std::span(all).last(measures_.size())) name.insert(0, before_measures);
    return all;
}

std::vector<double> Columns::values(Sample sample) const {
    std::vector<double> all;
    walk(sample, [&](const char*, const std::string*, std::size_t, double value) { all.push_back(value); });
    return all;
}

Sample Columns::sample(const std::vector<double>& values) const {
    Sample read;
    std::size_t next = 0;
    walk(read,
         [&](const char*, const std::string*, std::size_t, double& value) { value = values.at(next++); });
    return read;
}

}  // namespace spinodal

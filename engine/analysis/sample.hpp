#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace spinodal {

struct FieldFigures {
    double mean = 0;
    double min = 0;
    double max = 0;
    std::optional<double> length;  ///< 2π/⟨k⟩; nothing for a uniform field.
    std::vector<double> probes;
    std::optional<double> correlation_length = {};  ///< Only in a full sample.

    bool operator==(const FieldFigures&) const = default;
};

/// The mean of one of a scenario's [measures].
struct Measure {
    std::string name;
    double value = 0;

    bool operator==(const Measure&) const = default;
};

/// The figures of one state: a row of energy.csv.
struct Sample {
    double time = 0;
    double energy = 0;  ///< NaN for a model that has none.
    std::int64_t step = 0;
    double dt = 0;  ///< The step that led here.
    std::vector<FieldFigures> fields;
    int newton_iterations = 0;  ///< Spent on the step that led here, rejected attempts included.
    int cg_iterations = 0;
    std::optional<double> energy_length = {};  ///< V/(F − bulk energy); only in a full sample.

    std::vector<Measure> measures = {};  ///< Only in a full sample.

    /// NaN where it has no such measure.
    double measure(const std::string& name) const {
        const auto found = std::ranges::find(measures, name, &Measure::name);
        return found == measures.end() ? NAN : found->value;
    }

    /// max |u| over all fields.
    double extent() const {
        double largest = 0;
        for (const FieldFigures& field : fields) largest = std::max({largest, -field.min, field.max});
        return largest;
    }
    bool operator==(const Sample&) const = default;
};

/// S = ΔV |FFT(u)|²/cells, averaged over each shell that holds modes. k = 0 is left out.
struct StructureFactor {
    std::vector<double> k;
    std::vector<double> s;
    std::vector<double> modes;  ///< How many each shell holds.
    double peak = 0;            ///< The largest S of a single mode.
};

/// Modes of one wavenumber. Two rings stand for a shell: they have its power, and its first three moments in
/// k.
struct Ring {
    double k = 0;
    double power = 0;
};

/// Whether a power of two lies after the one time, up to the other.
inline bool has_doubled(double earlier, double later) {
    return std::logb(later) > std::logb(earlier);
}

/// A full sample in the record of a run, with what was changed just before it.
struct Row {
    Sample sample;
    std::string change;  ///< "parameters.kappa = 2; time.step = 0.5", "brush", or empty.
    std::int64_t number = 0;
    /// Of each field, at output times, at the end and for the first row after each doubling of the time.
    std::shared_ptr<const std::vector<StructureFactor>> structures = {};
};

}  // namespace spinodal

#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "engine/error.hpp"

namespace spinodal {

struct Parameter {
    std::string name;
    double value = 0;
    std::optional<double> min;  ///< The ends of its slider.
    std::optional<double> max;
    std::string help;

    bool operator==(const Parameter&) const = default;
};

/// Each coefficient is the text of a formula, which may be a plain number.
struct Field {
    std::string name;
    std::string kappa = "1";
    std::string mobility = "1";
    std::string order = "1";
    std::string initial;

    bool operator==(const Field&) const = default;
};

/// Everything that defines a run. Files, --set, the panels and the exports all read and write this value,
/// through the descriptions in keys.hpp.
struct Scenario {
    std::int64_t format = 1;
    std::string title;
    std::string description;

    std::vector<std::int64_t> size;
    std::vector<double> length;
    std::vector<double> origin;
    std::string boundary = "periodic";

    std::vector<Parameter> parameters;
    std::string free_energy;
    std::vector<Field> fields;

    std::optional<double> end;
    std::string scheme = "auto";
    std::optional<double> step;
    std::optional<double> tolerance;
    std::optional<double> stabilizer;
    std::int64_t newton_iterations = 8;
    std::optional<double> newton_tolerance;
    std::int64_t cg_iterations = 500;
    std::optional<double> cg_tolerance;
    std::int64_t seed = 1;

    std::string backend = "auto";
    std::string precision = "double";
    std::string dealias = "none";

    std::vector<double> output_times;
    std::vector<std::vector<double>> probes;

    std::string colormap = "viridis";
    std::optional<double> speed;

    bool has_fixed_step() const { return step && !tolerance; }
    /// Dealiasing keeps the modes below N over this; 0 keeps all.
    int dealias_divisor() const { return dealias == "half" ? 4 : dealias == "two-thirds" ? 3 : 0; }

    bool operator==(const Scenario&) const = default;
};

/// A fault that belongs to one key, so that a file can name its line and a panel its control.
class KeyError : public InputError {
public:
    KeyError(const std::string& key, const std::string& problem)
        : InputError(key + ": " + problem), key_(key), problem_(problem) {}

    const std::string& key() const { return key_; }
    const std::string& problem() const { return problem_; }

private:
    std::string key_;
    std::string problem_;
};

/// Fills in the defaults that depend on other keys, and checks the whole. Throws KeyError.
void complete(Scenario& scenario);

}  // namespace spinodal

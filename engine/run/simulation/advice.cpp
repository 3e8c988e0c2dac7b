#include "engine/run/simulation/advice.hpp"

#include <fmt/args.h>
#include <fmt/format.h>

#include "engine/analysis/resolution.hpp"
#include "engine/model/equations/small_waves.hpp"
#include "engine/model/equations/time_scales.hpp"
#include "engine/model/scenario/keys.hpp"
#include "engine/run/simulation/setup.hpp"
#include "engine/solver/stepping/schemes.hpp"

namespace spinodal {
namespace {

std::string span_text(const Sample& sample) {
    return fmt::format("{:g} to {:g}", std::ranges::min(sample.fields, {}, &FieldFigures::min).min,
                       std::ranges::max(sample.fields, {}, &FieldFigures::max).max);
}

std::vector<double> means_of(const Sample& sample) {
    std::vector<double> means;
    std::ranges::transform(sample.fields, std::back_inserter(means), &FieldFigures::mean);
    return means;
}

void require_well_posed(const Sample& sample, const EquationSystem& model, const Scenario& scenario) {
    const std::optional<int> field = model.is_plain ? std::nullopt : ill_posed_field(model, means_of(sample));
    if (!field) return;
    const Field& own = *scenario.run_fields()[*field].table;
    throw KeyError(
        field_key(own, own.rate.empty() ? "kappa" : "rate"),
        fmt::format("the equation is ill-posed: around {0} = {1:.3g}, ever finer waves grow ever faster, so "
                    "the result "
                    "would depend on the grid alone. Check the sign of the highest derivative, or {2}",
                    own.name, sample.fields[*field].mean,
                    own.rate.empty()
                        ? "raise kappa"
                        : fmt::format("add a higher one that damps, such as -lap(lap({}))", own.name)));
}

}  // namespace

std::vector<double> cutoff_damping(const Sample& sample, const EquationSystem& model, int dealias) {
    const double cutoff = cutoff_wavenumber(model.graph.grid(), dealias);
    const std::vector<double> means = means_of(sample);
    if (!model.is_plain) return stiff_damping(model, means, cutoff);
    std::vector<double> rates;
    for (const FieldEquation& field : model.fields) {
        const double mobility =
            field.varying_mobility ? model.at(*field.varying_mobility, means) : field.mobility.value;
        rates.push_back(mobility * field.kappa.value * std::pow(cutoff, 2 + 2 * field.order.value));
    }
    return rates;
}

std::string ill_posed_warning(const Sample& sample, const EquationSystem& model) {
    const auto is_bare = [](const FieldEquation& field) { return field.kappa.value == 0; };
    const std::optional<int> field =
        std::ranges::any_of(model.fields, is_bare) ? ill_posed_field(model, means_of(sample)) : std::nullopt;
    if (!field) return {};
    return fmt::format(
        "With {} = 0 the equation is ill-posed: ever finer waves grow ever faster, so the pattern comes from "
        "the grid alone.",
        model.fields[*field].kappa.key);
}

std::string resolution_warning(const Measurement& measured, const EquationSystem& model, const Space& space,
                               int dealias, double settled, std::span<const double> damping) {
    // Noise, layers, a slope at a wall, a rough start, and round-off on a flat field have heavy tails too.
    if (model.is_noisy() ||
        (!measures_jumps(model) && !model.graph.is_spectral() && !model.graph.flux_coefficients.empty()))
        return {};
    const Grid& grid = space.grid();
    const std::vector<FieldFigures>& fields = measured.sample.fields;
    double widest = 0;
    for (const FieldFigures& field : fields) widest = std::max(widest, field.max - field.min);
    for (std::size_t i = 0; i < fields.size(); ++i) {
        const double round_off =
            epsilon(space.pipeline().precision()) * std::max(-fields[i].min, fields[i].max);
        const bool flat = fields[i].max - fields[i].min < std::max(1e4 * round_off, widest / 10);
        // A slot jumps from one member to the next.
        if (flat || model.graph.sparse.holds(static_cast<int>(i)) || !(damping[i] * settled > 20)) continue;
        const std::optional<Grid> finer =
            measures_jumps(model)
                ? finer_grid_needed(measured.jumps[i] / (fields[i].max - fields[i].min), grid)
            : model.fields[i].bends_at_walls ? std::nullopt
                                             : finer_grid_needed(measured.structures[i], grid, dealias);
        if (finer) {
            return fmt::format(
                "At t = {:g} the interfaces are too thin for this grid, which distorts and pins them. Raise "
                "grid.size to about {} in the same box, or {}.",
                measured.sample.time, finer->size_text(),
                model.fields[i].is_typed ? "widen them" : "raise κ");
        }
    }
    return {};
}

void require_range(const EquationSystem& model, const Pipeline& pipeline, const SafeStep& safe) {
    if (pipeline.precision() != Precision::fp32) return;
    // Each with the decades that it may span. The solvers' sums hold squares of small changes of the first
    // two.
    std::vector<std::tuple<std::string, double, int>> sizes{
        {"the field", safe.reach, 8},
        {"the energy density", std::ranges::max(safe.curvatures) * safe.reach * safe.reach, 15}};
    for (int axis = 0; axis < pipeline.grid().axes; ++axis)
        sizes.emplace_back("the grid's spacing", pipeline.grid().spacing(axis), 15);
    for (const FieldEquation& field : model.fields) {
        sizes.emplace_back(field.kappa.key, field.kappa.value, 30);
        sizes.emplace_back("the mobility times the step", field.mobility.value * safe.dt, 30);
    }
    for (const auto& [name, size, decades] : sizes) {
        if (size == 0 || std::abs(std::log10(size)) <= decades) continue;
        throw KeyError("fft.precision",
                       fmt::format("in these units {} is about {:.0e}, which is beyond the range of single "
                                   "precision. Choose \"double\", or other units",
                                   name, size));
    }
}

std::string rise_warning(const Scenario& scenario, double time, double dt) {
    return fmt::format(
        "The energy rose by t = {:g}, so the step of {:g} is too long to be accurate. {}.", time, dt,
        !scenario.step                ? "Choose an adaptive time.scheme, or set a shorter time.step"
        : !is_semi_implicit(scenario) ? "Lower time.step, or remove it"
                                      : "Lower time.step, or remove it, or raise time.stabilizer");
}

std::string runaway_text(const Sample& last) {
    return fmt::format(
        "The free energy has no lower bound, so the field runs away, and no step can cure that: it spans {} "
        "already. Give model.free_energy a term that rises for large values, such as an even power.",
        span_text(last));
}

std::string blow_up_cure(const Scenario& scenario, const Sample& last_good, double dt, double stabilizer,
                         const SafeStep& safe) {
    const char* formulas = scenario.free_energy.empty() ? "each rate" : "model.free_energy";
    if (!scenario.step) {
        return fmt::format(
            "The step of {:g}, which Spinodal chose, is not stable for a field that spans {}. Choose an "
            "adaptive time.scheme, such as \"auto\", and check that {} is defined "
            "around those values.",
            dt, span_text(last_good), formulas);
    }
    if (dt > safe.dt && safe.stabilizer == 0)
        return fmt::format(
            "The step of {:g} is too long to be stable: lower time.step (try {:g}), or remove it.", dt,
            safe.dt);
    if (dt > safe.dt) {
        return fmt::format(
            "The step of {:g} is too long to be stable: lower time.step (try {:g}) or raise "
            "time.stabilizer (try {:.2g}).",
            dt, safe.dt, std::max(safe.stabilizer, stabilizer) * 2);
    }
    return fmt::format(
        "The field spans {}: check that {} is defined around those values and {}, or lower time.step from "
        "{:g}.",
        span_text(last_good), formulas,
        scenario.free_energy.empty() ? "keeps the field finite" : "has a minimum", dt);
}

void require_sound_start(const Measurement& start, const EquationSystem& model, const Scenario& scenario) {
    const bool astray = start.least_log_argument < -0.05;
    if (!start.is_finite || astray) {
        throw KeyError(
            model.has_energy() ? "model.free_energy"
            : scenario.fields.empty()
                ? "flow.force"
                : field_key(scenario.fields[0], scenario.fields[0].solve.empty() ? "rate" : "solve"),
            fmt::format("is not finite for this field, which spans {}. Keep the field where "
                        "the formula is defined, and away from overflow",
                        span_text(start.sample)));
    }
    require_well_posed(start.sample, model, scenario);
    if (start.least_log_argument < 1e-4 && !scenario.step && is_semi_implicit(scenario)) {
        throw KeyError(
            "time.scheme",
            fmt::format("no semi-implicit step is safe for a field that spans {}, where a logarithm "
                        "is near its limit. Choose an adaptive scheme, or start further from the limits",
                        span_text(start.sample)));
    }
}

std::optional<KeyError> unmet_requirement(const EquationSystem& model, const Observations& observed,
                                          const Observations& earlier) {
    std::size_t next_figure = 0;
    for (std::size_t i = 0; i < observed.requirements.size(); ++i) {
        const Requirement& required = model.requirements[i];
        const auto [defect, allowance] = observed.requirements[i];
        fmt::dynamic_format_arg_store<fmt::format_context> numbers;
        numbers.push_back(defect);
        for (std::size_t j = 0; j < required.figures.size(); ++j)
            numbers.push_back(observed.figures[next_figure++]);
        if (defect >
            std::max(allowance, i < earlier.requirements.size() ? earlier.requirements[i].second : 0))
            return KeyError(required.key, fmt::vformat(required.problem, numbers));
    }
    return std::nullopt;
}

}  // namespace spinodal

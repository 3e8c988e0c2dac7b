#include "engine/runtime/advice.hpp"

#include <fmt/format.h>

#include "engine/analysis/resolution.hpp"
#include "engine/runtime/setup.hpp"

namespace spinodal {
namespace {

std::string span_text(const Sample& sample) {
    return fmt::format("{:g} to {:g}", std::ranges::min(sample.fields, {}, &FieldFigures::min).min,
                       std::ranges::max(sample.fields, {}, &FieldFigures::max).max);
}

}  // namespace

std::string resolution_warning(const Measurement& measured, const Model& model, const Space& space,
                               int dealias, double settled) {
    // Noise, the edge of a mask, a rough start, and round-off on a flat field have heavy tails too.
    if (model.is_noisy() || space.is_masked()) return {};
    const Grid& grid = space.grid();
    const std::vector<FieldFigures>& fields = measured.sample.fields;
    double widest = 0;
    for (const FieldFigures& field : fields) widest = std::max(widest, field.max - field.min);
    for (std::size_t i = 0; i < fields.size(); ++i) {
        const FieldModel& field = model.fields[i];
        std::vector<double> means;
        std::ranges::transform(fields, std::back_inserter(means), &FieldFigures::mean);
        const double mobility =
            field.varying_mobility ? model.at(*field.varying_mobility, means) : field.mobility.value;
        const double damping = mobility * field.kappa.value *
                               std::pow(cutoff_wavenumber(grid, dealias), 2 + 2 * field.order.value);
        const double round_off =
            epsilon(space.pipeline().precision()) * std::max(-fields[i].min, fields[i].max);
        const bool flat = fields[i].max - fields[i].min < std::max(1e4 * round_off, widest / 10);
        if (flat || !(damping * settled > 20)) continue;
        if (const std::optional<Grid> finer = finer_grid_needed(measured.structures[i], grid, dealias)) {
            return fmt::format(
                "At t = {:g} the interfaces are too thin for this grid, which distorts and pins them. Raise "
                "grid.size to about {} in the same box, or raise κ.",
                measured.sample.time, finer->size_text());
        }
    }
    return {};
}

std::string log_floor_warning(const Measurement& measured, const Model& model) {
    if (!model.least_log_argument || measured.least_log_argument >= model.log_floor()) return {};
    return fmt::format(
        "At t = {:g} the argument of a logarithm comes down to {:.3g}. The fields are not clipped, but below "
        "model.log_floor = {:g} the logarithm is clipped to its tangent, which keeps it finite.",
        measured.sample.time, measured.least_log_argument + 0.0, model.log_floor());
}

std::string range_warning(const Model& model, const Pipeline& pipeline, const SafeStep& safe) {
    if (pipeline.precision() != Precision::fp32) return {};
    // Each with the decades that it may span. The solvers' sums hold squares of small changes of the first
    // two.
    std::vector<std::tuple<std::string, double, int>> sizes{
        {"the field", safe.reach, 7},
        {"the energy density", std::ranges::max(safe.curvatures) * safe.reach * safe.reach, 15}};
    for (int axis = 0; axis < pipeline.grid().axes; ++axis)
        sizes.emplace_back("the grid's spacing", pipeline.grid().spacing(axis), 15);
    for (const FieldModel& field : model.fields) {
        sizes.emplace_back(field.kappa.key, field.kappa.value, 30);
        sizes.emplace_back("the mobility times the step", field.mobility.value * safe.dt, 30);
    }
    for (const auto& [name, size, decades] : sizes) {
        if (size == 0 || std::abs(std::log10(size)) <= decades) continue;
        return fmt::format(
            "In these units {} is about {:.0e}, which is beyond what single precision can be trusted with. "
            "Set "
            "fft.precision to \"double\", or choose other units.",
            name, size);
    }
    return {};
}

std::string rise_warning(const Scenario& scenario, double time, double dt) {
    return fmt::format("The energy rose by t = {:g}, so the step of {:g} is too long to be accurate. {}.",
                       time, dt,
                       !scenario.step          ? "Choose an adaptive time.scheme, or set a shorter time.step"
                       : is_implicit(scenario) ? "Lower time.step, or remove it"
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
    if (!scenario.step) {
        return fmt::format(
            "The step of {:g}, which Spinodal chose, is not stable for a field that spans {}. Choose an "
            "adaptive "
            "time.scheme, such as \"auto\", and check that model.free_energy is defined around those values.",
            dt, span_text(last_good));
    }
    if (dt > safe.dt) {
        return fmt::format(
            "The step of {:g} is too long to be stable: lower time.step (try {:g}) or raise "
            "time.stabilizer (try {:.2g}).",
            dt, safe.dt, std::max(safe.stabilizer, stabilizer) * 2);
    }
    return fmt::format(
        "The field spans {}: check that model.free_energy is defined around those "
        "values and has a minimum, or lower time.step from {:g}.",
        span_text(last_good), dt);
}

double choose_log_floor(const Measurement& start, Precision precision) {
    const bool touches_zero = start.least_log_argument <= 100 * epsilon(precision) * start.sample.extent();
    return touches_zero ? Model::default_log_floor
                        : std::min(Model::default_log_floor, start.least_log_argument / 100);
}

void require_sound_start(const Measurement& start, const Model& model, const Scenario& scenario) {
    const bool astray = model.least_log_argument && start.least_log_argument < -start.sample.extent() / 20;
    if (!start.is_finite() || astray) {
        throw KeyError("model.free_energy",
                       fmt::format("is not finite for this field, which spans {}. Keep the field where "
                                   "the formula is defined, and away from overflow",
                                   span_text(start.sample)));
    }
    if (!is_implicit(scenario) && !scenario.step && !log_floor_warning(start, model).empty()) {
        throw KeyError(
            "time.scheme",
            fmt::format("no semi-implicit step is safe for a field that spans {}, where a logarithm "
                        "is at model.log_floor. Choose an adaptive scheme, or start further from the limits",
                        span_text(start.sample)));
    }
}

}  // namespace spinodal

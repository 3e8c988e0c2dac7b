#pragma once

#include "engine/compiler/codegen/diagonal_code.hpp"
#include "engine/compiler/schedule/targets.hpp"
#include "engine/device/fft/pipeline.hpp"
#include "engine/solver/problem/stability.hpp"

namespace spinodal {

/// What a scheme decides about one evaluation. The lists have a value for each field, or none.
struct StepControls {
    double step = 0;
    double noise_step = 0;                ///< The span of time that the noise is averaged over.
    std::vector<double> damping = {};     ///< S
    std::vector<double> curvatures = {};  ///< The f″ of the phases, for the noise.
    int dealias = 0;                      ///< Keeps the modes with |m| < N/dealias; 0 keeps all.
    double log_floor = 0;                 ///< As a share of each scale. It is never below round-off.
    Int4 draw{};                          ///< From noise_draw().
    /// With this above 0, each solve within the equations starts from its last solutions, and stops once its
    /// error has shrunk by this factor. Otherwise it starts from 0, and goes on to round-off.
    double solve_tolerance = 0;
    double approach = 1e12;  ///< OperatorGraph::Controls::approach, which is all but at once outside a step.
    bool has_even_steps = false;  ///< The evaluations are a step apart, so solutions can be extrapolated.
};

/// The lowest floor of the logarithms, and their slack (engine/compiler/graph/logarithms.hpp).
constexpr double least_log_floor(Precision precision) {
    return 8 * epsilon(precision);
}
constexpr double log_slack(Precision precision) {
    return precision == Precision::fp32 ? 1e-3 : 1e-8;
}

/// A system of equations as a run's kernels see it: one form, whose numbers may change.
class DeviceModel {
public:
    explicit DeviceModel(EquationSystem system);

    /// The true volume of a cell of weight 1, and that of the domain.
    void set_volumes(double of_cell, double of_domain) { volumes_ = {of_cell, of_domain}; }

    const EquationSystem& host() const { return system_; }
    /// Null where a whole step, or a whole iteration, is not a single pass.
    const DiagonalCode* diagonal(Stepping stepping) const;

    /// The value of each uniform symbol, by its number.
    std::vector<double> symbols(const StepControls& controls, Precision precision) const;
    std::vector<double> values(const UniformTable& table, const StepControls& controls,
                               Precision precision) const {
        return table.values(symbols(controls, precision));
    }

    /// Takes a system of the same form.
    void update(EquationSystem system);
    /// Tells the logarithms how large the fields are. Returns whether that changes anything.
    bool set_extents(std::span<const FieldRange> fields);
    /// Throws a KeyError where a coefficient leaves its range then.
    void set_time(double time);

private:
    void set_shifts();

    EquationSystem system_;
    std::optional<DiagonalCode> diagonal_;
    std::vector<double> extents_;
    std::pair<double, double> volumes_;
};

/// The values of one table, on their way to kernels.
class DeviceUniforms {
public:
    DeviceUniforms(const Pipeline& pipeline, const DeviceModel& model, UniformTable table)
        : pipeline_(pipeline), model_(model), table_(std::move(table)) {}

    /// Works them out for the model's present numbers.
    const Uniforms& update(const StepControls& controls = {});
    const Uniforms& latest() const { return latest_; }

private:
    const Pipeline& pipeline_;
    const DeviceModel& model_;
    UniformTable table_;
    Uniforms latest_;
    std::unique_ptr<Buffer> buffer_;
};

/// The pass that makes a whole step, or a whole step of Newton's method. `places` are the macros of the
/// space.
PassSource diagonal_pass(const DiagonalCode& code, Stepping stepping, std::size_t fields,
                         const Generated& places);

/// What kernels/core/random.cl takes, for a step or for one of its parts.
Int4 noise_draw(std::int64_t seed, std::int64_t step, std::int64_t part = 0);

}  // namespace spinodal

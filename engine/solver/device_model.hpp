#pragma once

#include "engine/fft/pipeline.hpp"
#include "engine/scenario/model.hpp"

namespace spinodal {

/// A model as kernels see it: its formulas as source text, its parameters in a buffer and its coefficients as
/// an argument, so that a new value needs no new kernel.
class DeviceModel {
public:
    DeviceModel(const Pipeline& pipeline, Model model);

    const Model& host() const { return model_; }
    const Buffer& parameters() const { return parameters_; }

    /// The `Terms` of kernels/solver/terms.cl for a step of size h. The lists have a value for each field, or
    /// none.
    std::vector<double> terms(double h, std::span<const double> damping = {},
                              std::span<const double> curvatures = {}) const;

    /// Takes a model with the same source, and other numbers.
    void update(Model model);
    /// Does not wait for the device. Throws a KeyError where a coefficient leaves its range then.
    void set_time(double time);

private:
    Model model_;
    double volume_;
    Buffer parameters_;
};

/// What kernels/solver/terms.cl needs: which terms the model has.
Generated terms_macros(const Model& model);

/// What kernels/solver/model.cl needs: the same, NOISY and VARYING, and as generated/formulas.cl these
/// functions of the fields' values u in one place:
///
///     real bulk_energy(u, parameters)                  f
///     real bulk_derivative(field, u, parameters)            ∂f/∂u, and to_derivatives(u, parameters) for
///     all, in place real bulk_curvature(field, u, parameters)        ∂²f/∂u², and times_curvature(u, x,
///     parameters) real mobility_of(field, u, parameters)           M, and change_of_mobility(field, u, x,
///     parameters) real least_log_argument(u, parameters)
Generated model_source(const Model& model);

/// What kernels/solver/noise.cl takes.
Int4 noise_draw(std::int64_t seed, std::int64_t step);

}  // namespace spinodal

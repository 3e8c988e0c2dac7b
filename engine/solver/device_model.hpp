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
///     bulk_energy, bulk_derivative, bulk_curvature    f, ∂f/∂u and ∂²f/∂u²
///     mobility_of, least_log_argument
///     change_of_derivative, change_of_mobility        along a direction x
Generated model_source(const Model& model);

/// What kernels/solver/noise.cl takes.
Int4 noise_draw(std::int64_t seed, std::int64_t step);

}  // namespace spinodal

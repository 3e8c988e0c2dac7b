#pragma once

#include "engine/fft/pipeline.hpp"
#include "engine/scenario/model.hpp"

namespace spinodal {

/// A model as kernels see it: its formulas as source text, and its parameters in a buffer, so that a new
/// value needs no new kernel.
class DeviceModel {
public:
    DeviceModel(const Pipeline& pipeline, Model model);

    const Model& host() const { return model_; }
    const Buffer& parameters() const { return parameters_; }

    /// Defines bulk_energy, bulk_slope and bulk_curvature of (u, parameters): f, f′ and f″.
    std::string source() const;

    /// Takes a model with the same free energy formula, and other numbers.
    void update(Model model);

private:
    Model model_;
    Buffer parameters_;
};

}  // namespace spinodal

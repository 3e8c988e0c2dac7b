#pragma once

#include "engine/analysis/morphology.hpp"
#include "engine/analysis/sample.hpp"
#include "engine/device/compute/context.hpp"

namespace spinodal {

/// The figures of a field that belongs to no run.
struct Inspection {
    FieldFigures figures;
    double variance = 0;
    StructureFactor structure;
    std::optional<double> peak_k;  ///< The shell with the largest S.
};

/// Measures it on the device, as a run measures its own. Throws an InputError where no value is finite, or
/// one is infinite.
Inspection inspect(const DeviceField& field);

}  // namespace spinodal

#pragma once

#include "engine/compiler/codegen/printer.hpp"
#include "engine/model/equations/equation_system.hpp"

namespace spinodal {

/// A system in diagonal form, for the kernels that take a whole step or iteration in one pass.
struct DiagonalCode {
    Code waves;  ///< generated/waves.cl, for kernels/solver/waves.cl.
    /// generated/local.cl: to_local_parts() replaces u by N(u), and times_curvature() replaces x by N′(u) x.
    Code local;
    bool is_symmetric = false;
    /// For each field whose symbol may need a shift, the symbol without it.
    std::map<int, Formula> unshifted;
};

std::optional<DiagonalCode> diagonal_code(const EquationSystem& system);

/// generated/meter.cl, for kernels/analysis/measure.cl.
Code meter_code(const EquationSystem& system);

}  // namespace spinodal

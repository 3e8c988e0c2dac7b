#pragma once

#include "engine/analysis/sample.hpp"
#include "engine/analysis/section.hpp"
#include "engine/model/equations/equation_system.hpp"

namespace spinodal {

/// The free energy density f(u) of a model with one field, around where that field is.
struct Landscape {
    Range window;                   ///< The values worth drawing.
    std::optional<Range> spinodal;  ///< Where f″ < 0; the nearest such stretch to the mean.
    std::optional<Range> phases;    ///< Where the common tangent over it touches f, for a conserved field.
    double bulk_energy = 0;         ///< Per volume, of the state that it is heading for, without interfaces.
    std::string verdict;            ///< What the mixture will do and why, for a newcomer.
};

inline bool has_landscape(const EquationSystem& model) {
    return model.field_count() == 1 && model.is_plain;
}
Landscape survey_landscape(const EquationSystem& model, const Grid& grid, const FieldFigures& field);

/// Two values for a field of any model to take: the ends of the common tangent where it has one, and else the
/// field's extremes, or 0 and the next power of ten while it is nearly uniform.
Range phase_values(const EquationSystem& model, const FieldFigures& field);

}  // namespace spinodal

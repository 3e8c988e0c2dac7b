#pragma once

#include <array>

#include "engine/analysis/sample.hpp"
#include "engine/analysis/section.hpp"
#include "engine/model/scenario/scenario.hpp"

namespace spinodal {

/// 2π/⟨k⟩, with ⟨k⟩ the first moment of the shell averages.
std::optional<double> first_moment_length(const StructureFactor& structure);

/// The first zero of the correlation, averaged over directions: of Σ S(k) w(kr) over all modes, where w is
/// cos, J₀ or sinc in one, two or three dimensions. Nothing where it has none within the box. `scale` is
/// 2π/⟨k⟩.
std::optional<double> correlation_length(const std::vector<Ring>& rings, double scale, const Grid& grid);

/// The three measures of the size of domains. V/ΔF grows as they do, but is a length over an energy per area.
struct LengthKind {
    const char* name;  ///< Of its column, without the field.
    const char* label;
    std::optional<double> (*of)(const Sample&, std::size_t field);
    bool is_a_length = true;
};
extern const std::array<LengthKind, 3> length_kinds;

/// The time of the first row after which 2π/⟨k⟩ stays above a quarter of the box, so that the box itself
/// shapes the domains.
std::optional<double> finite_size_time(const std::vector<Row>& rows, std::size_t field, const Grid& grid);

/// S/(Lᵈ Σ) against kL, with L = 2π/⟨k⟩ and Σ the variance in the shells. Where domains grow but keep their
/// look, it is the same at all times.
StructureFactor rescaled(StructureFactor structure, const Grid& grid);

/// Of the field that the view picks, or the sum over the family that it shows.
StructureFactor shown_structure(const Scenario& scenario, const std::vector<StructureFactor>& structures);

}  // namespace spinodal

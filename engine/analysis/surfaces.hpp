#pragma once

#include <functional>

#include "engine/analysis/morphology.hpp"

namespace spinodal {

/// The points of a field above a level, or else the others.
struct Phase {
    double level = 0;
    bool above = true;

    /// NaN is in neither.
    bool holds(double value) const { return above ? value > level : value <= level; }
};

using Vertex = std::array<double, 3>;
/// Its corners go anticlockwise as seen from outside the phase.
using Triangle = std::array<Vertex, 3>;

/// Twice its area long.
Vertex normal_of(const Triangle& triangle);

/// The surface of a phase by marching cubes, with caps where it meets the box or a mask.
void closed_surface(const FieldValues& field, Phase phase, const std::function<void(const Triangle&)>& take);

/// The area of that surface without the caps: a length in 2D, and a count in 1D.
double interface_area(const FieldValues& field, Phase phase);

/// Pieces, minus tunnels, plus cavities. Points join as they do for Droplets.
std::int64_t euler_characteristic(const FieldValues& field, Phase phase);

/// One of the choices of output.morphology. All but the count of droplets are of the upper phase, unless
/// `phase` is "low", so that none jumps when the minority changes.
double shape_figure(const std::string& name, const FieldValues& field, const Droplets& droplets,
                    const std::string& phase);

}  // namespace spinodal

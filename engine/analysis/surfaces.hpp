#pragma once

#include <functional>

#include "engine/analysis/morphology.hpp"

namespace spinodal {

/// Starts to build the kernels that shape_figure() needs for such a field.
void prepare_shape_figures(Context& context, Precision precision);

/// The surface of a phase by marching cubes (kernels/analysis/surface.cl).
class Isosurface {
public:
    /// The bytes of a triangle: its normal and its corners as floats, and two zeros, as an STL file has them.
    /// Its corners go anticlockwise as seen from outside the phase.
    static constexpr std::size_t record_size = 50;

    /// With caps where it meets the box or a mask. The field must outlive it.
    Isosurface(const DeviceField& field, Phase phase);

    std::uint32_t triangle_count() const { return starts_.back(); }
    /// Hands over all triangles, in batches.
    void read(const std::function<void(std::string_view records)>& take) const;

private:
    const DeviceField& field_;
    Phase phase_;
    std::vector<std::uint32_t> starts_;  ///< The first triangle of each row of cubes, and then their count.
};

/// The area of that surface without the caps: a length in 2D, and a count in 1D.
double interface_area(const DeviceField& field, Phase phase);

/// Pieces, minus tunnels, plus cavities. Points join as they do for Droplets.
inline std::int64_t euler_characteristic(const DeviceField& field, Phase phase) {
    return field.marked(phase).euler_characteristic();
}

/// One of the choices of output.morphology, given the split_phases() of the field. All but the count of
/// droplets are of the upper phase, unless `phase` is "low", so that none jumps when the minority changes.
double shape_figure(const std::string& name, const DeviceField& field, const Droplets& droplets,
                    const std::string& phase);

}  // namespace spinodal

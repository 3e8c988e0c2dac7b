#pragma once

#include <complex>
#include <functional>
#include <valarray>
#include <vector>

#include "engine/model/scenario/grid.hpp"

namespace spinodal {

/// Calculus on whole arrays, by sums that share nothing with the compiler. Behind a wall stands the box's
/// mirror image, so that every axis is periodic. In a mask there are no images, and the operators are finite
/// volumes.
///
/// The slope of the finest sine between walls is 0 at every point, but its own slope is not. So it is carried
/// as an imaginary part, until a formula of the points' values drops it.
class HostCalculus {
public:
    using Array = std::valarray<std::complex<double>>;

    static Array at_points(const Array& a);

    /// `field` is any array of the grid, with NaN outside the mask.
    HostCalculus(const Grid& grid, const std::vector<double>& field);

    Array extended(const std::vector<double>& cells) const;
    /// With 0 outside the mask.
    std::vector<double> cells(const Array& values) const;

    Array derivative(const Array& a, int axis) const;
    Array laplacian(const Array& a) const;
    /// ∇·(m ∇a). In a mask, m has the mean of its cells on a face, or else is given for each pair of cells.
    Array diffusion(const Array& m, const Array& a) const;
    using OnFace = std::function<std::complex<double>(std::size_t cell, std::size_t next)>;
    Array diffusion_in_mask(const OnFace& m, const Array& a) const;
    /// Multiplies each mode by exp(−k²/4).
    Array blurred(Array a) const;
    double mean(const Array& a) const;

private:
    /// Multiplies each mode by (ik)^order exp(−blur k²) along one axis.
    Array along(const Array& a, int axis, int order, double blur) const;

    Grid grid_;
    Grid whole_;
    std::vector<bool> inside_;  ///< Empty without a mask.
};

}  // namespace spinodal

#pragma once

#include "engine/analysis/sample.hpp"
#include "engine/io/table/roles.hpp"

namespace spinodal {

/// A measured intensity against the wavenumber, in any scale.
struct Scattering {
    struct Point {
        double q = 0;
        double intensity = 0;
        double error = NAN;  ///< Above 0, or else not known.
    };
    /// The intensity is about `scale` times S(k), over so many points.
    struct Fit {
        double scale = NAN;
        std::size_t points = 0;
        /// The share of the weighted squares of the intensities that the fit leaves unexplained.
        double misfit = INFINITY;
    };

    std::string name;
    std::vector<Point> points;  ///< By rising q.
    std::string length_unit;    ///< Such as "nm" or "Å", where the file says that q is per that.

    /// With q per that unit, where both are known.
    Scattering in_unit(const std::string& unit) const;
    /// By least squares, weighted by the errors where there are any, over the points that S(k) spans.
    Fit fit(const StructureFactor& structure) const;
};

/// The curve in a table of q, I and perhaps errors, or those of a canSAS file. For a table, `columns` is as
/// for columns_for(), and `decimal` as for Cells.
std::vector<Scattering> read_scattering(const std::filesystem::path& path,
                                        const std::vector<std::string>& columns = {},
                                        const std::string& decimal = {});

}  // namespace spinodal

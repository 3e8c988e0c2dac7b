#pragma once

#include "engine/model/formula/range.hpp"
#include "engine/model/scenario/scenario.hpp"

namespace spinodal {

/// One of a scenario's maps, with a value for each cell of its grid.
struct MapValues {
    std::vector<double> cells;
    Range range;  ///< These two leave out NaN, which only the outside of a mask may hold.
    double mean = 0;
};

/// Each is read once, for as long as anybody holds it. Throws a KeyError.
std::vector<std::shared_ptr<const MapValues>> maps_of(const Scenario& scenario);

/// The values of a source, which must not have more axes than the grid. Throws a KeyError for that key.
Raster values_for_grid(const std::string& key, const Source& source, const Grid& grid);

}  // namespace spinodal

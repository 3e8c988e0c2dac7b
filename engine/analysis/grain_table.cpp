#include "engine/analysis/grain_table.hpp"

namespace spinodal {

std::map<long, Grain> grain_table(const Grid& grid, std::span<const double> labels) {
    std::map<long, Grain> grains;
    Grain* own = nullptr;
    for (std::size_t cell = 0; cell < labels.size(); ++cell) {
        if (!(labels[cell] > 0)) continue;
        const long number = std::lround(labels[cell]);
        if (own == nullptr || labels[cell] != labels[cell - 1]) own = &grains[number];
        ++own->cells;
        for (int axis = 0; axis < grid.axes; ++axis) {
            const double other = labels[grid.neighbour(cell, axis).value_or(cell)];
            if (other > 0 && other != labels[cell] && own->neighbours.insert(std::lround(other)).second)
                grains[std::lround(other)].neighbours.insert(number);
        }
    }
    return grains;
}

}  // namespace spinodal

#pragma once

#include "engine/model/equations/equation_system.hpp"
#include "engine/model/formula/range.hpp"

namespace spinodal {

/// The start of a system on a coarse lattice of cells, for the choices that come before any device.
class StartSamples {
public:
    using State = std::vector<double>;  ///< A value for each field.

    /// A file that is not read, or cannot be, counts as 0, but not as level.
    StartSamples(const EquationSystem& system, const Scenario& scenario, bool reads_files = true);

    /// Of each field, with its noise at either extreme.
    std::vector<Range> ranges;
    /// Those at which a studied field is least or largest.
    std::vector<State> extreme_states() const;
    /// A few in which some fields are level to round-off, with a flag for each of those.
    std::vector<std::pair<State, std::vector<bool>>> level_states() const;
    /// Whether waves of fewer than that many cells fill much of the box. Noise and jumps do not count.
    bool has_waves_shorter_than(double cells) const;

    /// The largest ratio of the sizes that one of those nodes has, in the start and between the phases that
    /// it may separate into.
    double contrast(const std::vector<int>& nodes) const;

private:
    /// The indices of a point of the lattice.
    std::array<double, 3> index_of(std::size_t point) const;
    /// So many cells along an axis from a point of the lattice, with all random numbers at `noise`.
    double value(std::size_t field, std::size_t point, double noise, int axis = 0, int cells = 0) const;
    State state(std::size_t point, double noise) const;

    const EquationSystem& system_;
    std::vector<RunField> fields_;
    std::map<std::size_t, Raster> files_;
    std::size_t side_;  ///< The points of the lattice along each axis.
    std::size_t points_;
};

/// Whether a field starts from a file, from random numbers or with a jump.
bool has_rough_start(const EquationSystem& system, const RunField& field, int number);

}  // namespace spinodal

#pragma once

#include <array>
#include <optional>
#include <vector>

#include "engine/model/equations/equation_system.hpp"

namespace spinodal {

/// A formula of x, y and z whose zeros are the edge of a mask, or a surface. Beyond a periodic end it repeats
/// the box. Several threads may ask at once.
class LevelSet {
public:
    using Point = std::array<double, 3>;

    LevelSet(Formula formula, const EquationSystem& system);

    double at(const Point& point) const { return evaluate(formula_, point); }
    Point gradient(const Point& point) const;

    /// That point, moved along an axis by so many cells.
    Point moved(Point point, int axis, double cells) const {
        point.at(axis) += cells * grid_.spacing(axis);
        return point;
    }

    /// The cells from a point towards a side (2 × axis, + 1 for the upper one) until the formula is no longer
    /// above 0. Nothing where it still is after `most` cells.
    std::optional<double> distance_to_edge(const Point& from, int side, double most) const;

private:
    double evaluate(const Formula& formula, const Point& point) const;

    Formula formula_;
    std::vector<Formula> slopes_;
    Grid grid_;
    std::vector<double> parameters_;
};

inline double length_of(const LevelSet::Point& vector) {
    return std::hypot(vector[0], vector[1], vector[2]);
}

}  // namespace spinodal

#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <numbers>
#include <optional>
#include <string>

namespace spinodal {

using Size3 = std::array<std::size_t, 3>;

constexpr bool has_only_factors(std::size_t points, std::initializer_list<std::size_t> primes) {
    for (const std::size_t prime : primes) {
        while (points % prime == 0) points /= prime;
    }
    return points == 1;
}

constexpr bool transforms_fast(std::size_t points) {
    return has_only_factors(points, {2, 3, 5});
}

/// A box and its points, x first. An axis that the scenario lacks has one point and length 1.
struct Grid {
    int axes = 1;
    Size3 size{1, 1, 1};
    std::array<double, 3> length{1, 1, 1};
    std::array<double, 3> origin{0, 0, 0};
    std::array<bool, 3>
        wall{};  ///< An axis between no-flux walls has its points at the centres of its cells.

    /// Where x is a radius, the power of it with which volumes grow: 1 about an axis, and 2 about a point.
    int radial_power = 0;

    bool is_radial() const { return radial_power > 0; }
    double outer_radius() const { return origin[0] + length[0]; }

    /// The mean of that power over the cells with that index along x, in units of the outer radius.
    double radial_weight(std::size_t i) const {
        const double radius = coordinate(0, i) / outer_radius();
        return radial_power == 2 ? radius * radius + std::pow(spacing(0) / outer_radius(), 2) / 12 : radius;
    }

    /// The girth of the outer circle, or the area of the outer sphere; 1 for a plain box.
    double radial_scale() const {
        return is_radial() ? 2 * std::numbers::pi * radial_power * std::pow(outer_radius(), radial_power) : 1;
    }

    bool has_walls() const { return wall[0] || wall[1] || wall[2]; }
    std::size_t cells() const { return size[0] * size[1] * size[2]; }
    double volume() const { return length[0] * length[1] * length[2]; }
    double spacing(int axis) const { return length.at(axis) / static_cast<double>(size.at(axis)); }
    double coordinate(int axis, std::size_t i) const {
        return origin.at(axis) + (static_cast<double>(i) + (wall.at(axis) ? 0.5 : 0)) * spacing(axis);
    }
    std::size_t nearest_point(int axis, double place) const {
        const auto i =
            static_cast<std::size_t>(std::max(0.0, (place - coordinate(axis, 0)) / spacing(axis) + 0.5));
        return wall.at(axis) ? std::min(i, size.at(axis) - 1) : i % size.at(axis);
    }
    /// The coordinates of a cell of a [z][y][x] array.
    std::array<double, 3> position(std::size_t cell) const {
        const std::size_t row = cell / size[0];
        return {coordinate(0, cell % size[0]), coordinate(1, row % size[1]), coordinate(2, row / size[1])};
    }

    /// The next cell along an axis, round a periodic edge too.
    std::optional<std::size_t> neighbour(std::size_t cell, int axis) const {
        const std::size_t stride = axis == 0 ? 1 : size[0] * (axis == 1 ? 1 : size[1]);
        const std::size_t last = size.at(axis) - 1;
        if (cell / stride % size.at(axis) < last) return cell + stride;
        return wall.at(axis) || last == 0 ? std::nullopt : std::optional(cell - last * stride);
    }

    /// The same towards a side, which is twice its axis, plus 1 for the upper one.
    std::optional<std::size_t> beside(std::size_t cell, int side) const {
        const int axis = side / 2;
        if (side % 2 == 1) return neighbour(cell, axis);
        const std::size_t stride = axis == 0 ? 1 : size[0] * (axis == 1 ? 1 : size[1]);
        const std::size_t last = size.at(axis) - 1;
        if (cell / stride % size.at(axis) > 0) return cell - stride;
        return wall.at(axis) || last == 0 ? std::nullopt : std::optional(cell + last * stride);
    }

    /// The wavenumber of mode 1, and of the Nyquist mode.
    double unit(int axis) const { return (wall.at(axis) ? 1 : 2) * std::numbers::pi / length.at(axis); }
    double nyquist(int axis) const { return std::numbers::pi / spacing(axis); }
    std::array<double, 4> units() const { return {unit(0), unit(1), unit(2), 0}; }

    /// The highest mode number along each axis that is below N/dealias, where N counts the mirror image
    /// behind a wall too; all modes where that is 0.
    std::array<int, 4> highest_modes(int dealias) const {
        std::array<int, 4> highest{};
        for (int axis = 0; axis < 3; ++axis) {
            const int points = static_cast<int>(size.at(axis));
            const int all = wall.at(axis) ? points - 1 : points / 2;
            highest.at(axis) = dealias == 0 ? all : ((wall.at(axis) ? 2 : 1) * points - 1) / dealias;
        }
        return highest;
    }

    /// "256 × 128".
    std::string size_text() const {
        std::string text = std::to_string(size[0]);
        for (int axis = 1; axis < axes; ++axis) text += " × " + std::to_string(size.at(axis));
        return text;
    }

    bool operator==(const Grid&) const = default;
};

}  // namespace spinodal

#pragma once

#include <array>
#include <string>
#include <vector>

#include "engine/model/formula/range.hpp"
#include "engine/model/scenario/grid.hpp"

namespace spinodal {

/// What a view draws: a section of the field or of its spectrum, the field's whole volume, its section less
/// that of another run, or a section of one of view.beside.
enum class Quantity { field, power, volume, difference, first_beside, second_beside, third_beside };
inline constexpr std::array quantities{Quantity::field,       Quantity::power,        Quantity::volume,
                                       Quantity::difference,  Quantity::first_beside, Quantity::second_beside,
                                       Quantity::third_beside};

/// The sections that lie side by side.
inline constexpr std::array panels{Quantity::field, Quantity::first_beside, Quantity::second_beside,
                                   Quantity::third_beside};

/// What the views of the field show. A composite's values are colours, 0xRRGGBB.
struct Subject {
    enum class Kind { field, potential, composite, output };
    Kind kind = Kind::field;
    int field = 0;
    std::string output = {};  ///< The name of a definition, a measure or one of output.fields.

    bool operator==(const Subject&) const = default;
};

/// The colour of a field in a composite, as 0xRRGGBB. The first eight are after Okabe and Ito's set for
/// colour-blind readers.
unsigned field_colour(std::size_t field);

template <typename Value>
struct PerQuantity {
    std::array<Value, quantities.size()> values{};

    Value& operator[](Quantity quantity) { return values.at(static_cast<std::size_t>(quantity)); }
    const Value& operator[](Quantity quantity) const { return values.at(static_cast<std::size_t>(quantity)); }
    bool operator==(const PerQuantity&) const = default;
};

/// For each axis, −1 or 1 where pictures are mirrored in its low or its high wall, and else 0. Such a picture
/// has twice the points along that axis.
struct Mirror {
    std::array<int, 3> sides{};

    /// The grid with its mirror images.
    Grid unfolded(Grid grid) const {
        for (int axis = 0; axis < 3; ++axis) {
            if (sides.at(axis) == 0) continue;
            if (sides.at(axis) < 0) grid.origin.at(axis) -= grid.length.at(axis);
            grid.size.at(axis) *= 2;
            grid.length.at(axis) *= 2;
        }
        return grid;
    }
    /// Whether a point of that grid lies in an image, and the point of the box that it shows.
    bool is_image(const Grid& box, int axis, std::size_t point) const {
        return sides.at(axis) != 0 && (point < box.size.at(axis)) == (sides.at(axis) < 0);
    }
    std::size_t folded(const Grid& box, int axis, std::size_t point) const {
        const std::size_t within = point % box.size.at(axis);
        return is_image(box, axis, point) ? box.size.at(axis) - 1 - within : within;
    }
    /// The same for coordinates.
    std::array<double, 3> folded(const Grid& box, std::array<double, 3> place) const {
        for (int axis = 0; axis < 3; ++axis) {
            const double wall = box.origin.at(axis) + (sides.at(axis) > 0 ? box.length.at(axis) : 0);
            if ((place.at(axis) - wall) * sides.at(axis) > 0) place.at(axis) = 2 * wall - place.at(axis);
        }
        return place;
    }
    bool operator==(const Mirror&) const = default;
};

/// A plane of the grid: the axis that it cuts and, for the field, at which point. For the spectrum it is the
/// plane through k = 0. The remaining axes run to the right and downwards, in order.
struct Section {
    int normal = 2;
    int depth = 0;

    std::array<int, 2> axes() const { return {normal == 0 ? 1 : 0, normal == 2 ? 1 : 2}; }
    std::array<int, 2> points(const Grid& grid) const {
        return {static_cast<int>(grid.size.at(axes()[0])), static_cast<int>(grid.size.at(axes()[1]))};
    }
    bool operator==(const Section&) const = default;
};

/// A rectangle of a section's grid points, which may wrap round, and the pixels that stand for it.
/// A volume is always the whole box, in several layers of pixels.
struct Region {
    std::array<int, 2> start{0, 0};
    std::array<int, 2> span{0, 0};
    std::array<int, 2> pixels{0, 0};
    int layers = 1;

    std::array<int, 3> shape() const { return {pixels[0], pixels[1], layers}; }
    std::size_t pixel_count() const { return static_cast<std::size_t>(pixels[0]) * pixels[1] * layers; }
    bool operator==(const Region&) const = default;
};

/// Raw values in rows, top first. They are NaN outside a mask.
struct Picture {
    int width = 0;
    int height = 0;
    std::vector<double> values;
    bool is_composite = false;
};

}  // namespace spinodal

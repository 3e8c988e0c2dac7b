#pragma once

#include <array>
#include <vector>

#include "engine/fft/grid.hpp"

namespace spinodal {

enum class Quantity { field, power };
inline constexpr std::array quantities{Quantity::field, Quantity::power};

template <typename Value>
struct PerQuantity {
    std::array<Value, quantities.size()> values{};

    Value& operator[](Quantity quantity) { return values.at(static_cast<std::size_t>(quantity)); }
    const Value& operator[](Quantity quantity) const { return values.at(static_cast<std::size_t>(quantity)); }
    bool operator==(const PerQuantity&) const = default;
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
struct Region {
    std::array<int, 2> start{0, 0};
    std::array<int, 2> span{0, 0};
    std::array<int, 2> pixels{0, 0};

    std::size_t pixel_count() const { return static_cast<std::size_t>(pixels[0]) * pixels[1]; }
    bool operator==(const Region&) const = default;
};

/// Raw values in rows, top first.
struct Picture {
    int width = 0;
    int height = 0;
    std::vector<double> values;
};

}  // namespace spinodal

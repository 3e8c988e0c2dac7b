#include "engine/analysis/section.hpp"

#include <cmath>
#include <numbers>

namespace spinodal {

/// The later ones go round the hues by the golden angle, in three shades.
unsigned field_colour(std::size_t field) {
    constexpr std::array<unsigned, 8> first{0xe69f00, 0x56b4e9, 0x009e73, 0xcc79a7,
                                            0xf0e442, 0x0072b2, 0xd55e00, 0xdddddd};
    if (field < first.size()) return first.at(field);
    const double hue = static_cast<double>(field) / std::numbers::phi;
    const auto [grey, strength] =
        std::array<std::pair<double, double>, 3>{{{150, 100}, {195, 58}, {108, 66}}}.at(field % 3);
    unsigned colour = 0;
    for (int channel = 0; channel < 3; ++channel)
        colour = colour << 8 | static_cast<unsigned>(
                                   grey + strength * std::cos(2 * std::numbers::pi * (hue - channel / 3.0)));
    return colour;
}

}  // namespace spinodal

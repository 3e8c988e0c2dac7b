#pragma once

#include <QColor>
#include <array>

namespace spinodal {

/// Of the curves of a chart, and of the runs that are compared.
inline QColor series_colour(std::size_t number) {
    constexpr std::array<QRgb, 8> colours{0x2a7ab9, 0x2f9e6e, 0x9467bd, 0xc2a018,
                                          0xd1495b, 0x17becf, 0x8c564b, 0x7f7f7f};
    return colours.at(number % colours.size());
}

/// Of events, and of other things to note.
inline constexpr QRgb accent_colour = 0xe0701a;

}  // namespace spinodal

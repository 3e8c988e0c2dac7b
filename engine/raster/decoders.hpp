#pragma once

#include <optional>

#include "engine/raster/raster.hpp"

namespace spinodal {

/// How a file stores one number.
struct NumberType {
    char kind = 'f';  ///< As in NumPy: f, i, u or b.
    std::size_t bytes = 8;
    bool swapped = false;
};

/// Throws where there is no such type.
void append_numbers(std::vector<double>& values, std::string_view data, NumberType type);

/// Throws where a raster of that size is empty or too large. To be called before allocating.
void require_sound_size(const Raster::Size& size);

Raster decode_npy(std::string_view bytes);

/// Nothing where the pages are not plain grey. Qt reads those, but takes signed grey for unsigned and
/// refuses floating point.
std::optional<Raster> decode_grey_tiff(std::string_view bytes);

}  // namespace spinodal

#pragma once

#include <functional>
#include <optional>
#include <span>

#include "engine/io/raster/raster.hpp"

namespace spinodal {

/// One of the fields that a file holds. It is read on demand, from bytes that must still be there.
struct Part {
    std::string name;
    std::function<Raster()> read;
    bool is_default = false;  ///< It is taken where no other is asked for.
};
using Parts = std::vector<Part>;

/// A decoder for each format. All throw InputError.
Raster decode_npy(std::string_view bytes);
/// NumPy's arrays, or else the slices of a stack.
Parts zip_parts(std::string_view bytes, const Reading& reading);
Raster decode_raw(std::string_view bytes, const Reading& reading);
Raster decode_mrc(std::string_view bytes);
Parts nrrd_parts(std::string_view bytes);
Parts nifti_parts(std::string_view bytes);
Parts tiff_parts(std::string_view bytes);
Raster decode_png(std::string_view bytes);
Raster decode_netpbm(std::string_view bytes);
Parts hdf5_parts(std::string_view bytes);
Parts matlab_parts(std::string_view bytes);
Parts vtk_xml_parts(std::string_view bytes);
Parts vtk_legacy_parts(std::string_view bytes);
Parts text_parts(std::string_view bytes, const std::string& decimal);
/// The grains of an EBSD scan in an .ang or a .ctf file, and then each of its columns. None where it is no
/// such file.
Parts ebsd_parts(std::string_view bytes, const std::string& decimal);
/// JPEG, BMP and whatever else Qt knows. There is no part where it is none of those. This is the engine's one
/// use of Qt, and a program links either qt/pictures.cpp or qt/absent.cpp for it.
Parts picture_parts(std::string_view bytes);

/// Whether the start of an NPY file promises more than one real number.
bool is_npy_field(std::string_view start);

/// A count that a file gives as text. It is 0 where that is none, and is cut down to 10¹⁵.
std::size_t count_from(std::string_view text);

/// How a file stores one number.
struct NumberType {
    char kind = 'f';  ///< As in NumPy: f, i, u or b.
    std::size_t bytes = 8;
    bool swapped = false;
};

/// An NPY file that can be cut across its slowest axis.
struct NpyPlanes {
    std::vector<std::int64_t> size;  ///< With x first.
    std::size_t start = 0;           ///< Of the values, in bytes.
    std::size_t plane_bytes = 0;
    NumberType type;

    /// From the start of a file. There is none unless it has two or three axes, in C's order.
    static std::optional<NpyPlanes> of(std::string_view start);
};

/// Throws where there is no such type.
void append_numbers(std::vector<double>& values, std::string_view data, NumberType type);

/// Gives an empty raster its values, from the start of the data. Throws where that is too short.
Raster filled(Raster raster, std::string_view data, NumberType type);

/// The contents of a gzip stream.
std::string gunzipped(std::string_view bytes);

/// Throws where a raster of that size is empty or too large. To be called before allocating.
void require_sound_size(const Raster::Size& size);

/// An empty raster for an array of that shape, whose last index runs fastest. Throws where it is no field.
Raster shaped(std::vector<std::size_t> shape);

/// Fills the raster from values in another order, in which the next point along each axis is a stride away.
void gather(Raster& raster, std::span<const double> values, const std::array<std::ptrdiff_t, 3>& strides,
            std::ptrdiff_t first = 0);

/// Appends the grey of `count` pixels, each red, green, blue and opacity from 0 to `white`, with the colours
/// multiplied by the opacity. So transparent is black; but a black shape on a transparent ground is white.
void append_grey(std::vector<double>& values, std::size_t count, double white,
                 const std::function<std::array<double, 4>(std::size_t)>& pixel);

}  // namespace spinodal

#pragma once

#include <functional>

#include "engine/io/arrays.hpp"

namespace spinodal {

/// The fields of one grid at several times, each read when it is wanted.
struct TimeSeries {
    std::vector<double> times;
    std::function<std::shared_ptr<const Snapshot>(std::size_t)> read;

    static TimeSeries of(std::shared_ptr<const Snapshot> only);
};

/// Whether export_fields() knows the path's ending, and whether that format can hold several times.
bool is_export(const std::filesystem::path& path);
bool takes_series(const std::filesystem::path& path);

/// Writes one of the formats below, or NPY, as the path's ending says. docs/results.md describes them.
void export_fields(const std::filesystem::path& path, const TimeSeries& series);

/// All arrays as the point data of a VTK image, with the time as TimeValue.
void write_vti(const std::filesystem::path& path, const Snapshot& snapshot);
/// A list of such images, which lie in a folder beside it.
void write_pvd(const std::filesystem::path& path, const TimeSeries& series);
/// The array on show in single precision, with a page for each plane and time, as ImageJ describes a stack.
void write_tiff(const std::filesystem::path& path, const TimeSeries& series);
/// The closed isosurface of the array on show.
void write_stl(const std::filesystem::path& path, const Snapshot& snapshot);

}  // namespace spinodal

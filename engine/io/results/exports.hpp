#pragma once

#include <functional>

#include "engine/device/compute/context.hpp"
#include "engine/io/results/arrays.hpp"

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

/// Writes one of the formats below, or NPY, as the path's ending says. docs/results.md describes them. Only a
/// surface needs a device.
void export_fields(const std::filesystem::path& path, const TimeSeries& series,
                   const ContextOnDemand& context);

/// "frame_0012.png", for that number and ending; and the files of a folder that have such names.
std::string frame_name(std::size_t number, const char* ending);
std::vector<std::filesystem::path> frames_in(const std::filesystem::path& folder, const char* ending);
/// Where the images of a PVD file lie.
std::filesystem::path frame_folder_of(const std::filesystem::path& pvd);

/// All arrays as the point data of a VTK image, with the time as TimeValue. Vectors are also stored whole,
/// and the points outside a mask are hidden.
void write_vti(const std::filesystem::path& path, const Snapshot& snapshot);
/// A list of such images, which lie in a folder beside it.
void write_pvd(const std::filesystem::path& path, const TimeSeries& series);
/// The array on show in single precision, with a page for each plane and time, as ImageJ describes a stack.
/// TIFF cannot point beyond 4 GiB, so in a stack of over `most_bytes` only the first page has tags, and the
/// others follow it directly. That is how ImageJ stores one.
void write_tiff(const std::filesystem::path& path, const TimeSeries& series,
                std::uint64_t most_bytes = 4'000'000'000);
/// The closed isosurface of the array on show.
void write_stl(const std::filesystem::path& path, const Snapshot& snapshot, const ContextOnDemand& context);

}  // namespace spinodal

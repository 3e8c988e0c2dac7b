#include "engine/io/exports.hpp"

#include "engine/system/file.hpp"

namespace spinodal {

TimeSeries TimeSeries::of(std::shared_ptr<const Snapshot> only) {
    const double time = only->time;
    return {{time}, [only = std::move(only)](std::size_t) { return only; }};
}

bool takes_series(const std::filesystem::path& path) {
    return has_ending(path, ".pvd") || has_ending(path, ".tif") || has_ending(path, ".tiff");
}

bool is_export(const std::filesystem::path& path) {
    return takes_series(path) || has_ending(path, ".npy") || has_ending(path, ".vti") ||
           has_ending(path, ".stl");
}

void export_fields(const std::filesystem::path& path, const TimeSeries& series) {
    if (has_ending(path, ".pvd")) return write_pvd(path, series);
    if (takes_series(path)) return write_tiff(path, series);
    const std::shared_ptr<const Snapshot> last = series.read(series.times.size() - 1);
    if (has_ending(path, ".vti")) return write_vti(path, *last);
    if (has_ending(path, ".stl")) return write_stl(path, *last);
    write_npy(path, last->scenario, array_on_show(*last));
}

}  // namespace spinodal

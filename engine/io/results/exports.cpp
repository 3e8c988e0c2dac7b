#include "engine/io/results/exports.hpp"

#include <fmt/format.h>

#include "engine/support/system/file.hpp"
#include "engine/support/text/pattern.hpp"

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

std::string frame_name(std::size_t number, const char* ending) {
    return fmt::format("frame_{:04}{}", number, ending);
}

std::vector<std::filesystem::path> frames_in(const std::filesystem::path& folder, const char* ending) {
    static const Pattern numbered(R"(^frame_\d{4,}$)");
    std::vector<std::filesystem::path> frames;
    std::error_code no_folder;
    for (const std::filesystem::path& file : std::filesystem::directory_iterator(folder, no_folder)) {
        if (file.extension() == ending && numbered.is_in(file.stem().string())) frames.push_back(file);
    }
    return frames;
}

std::filesystem::path frame_folder_of(const std::filesystem::path& pvd) {
    return pvd.parent_path() / (pvd.stem().string() + "_frames");
}

void export_fields(const std::filesystem::path& path, const TimeSeries& series,
                   const ContextOnDemand& context) {
    if (has_ending(path, ".pvd")) return write_pvd(path, series);
    if (takes_series(path)) return write_tiff(path, series);
    const std::shared_ptr<const Snapshot> last = series.read(series.times.size() - 1);
    if (has_ending(path, ".vti")) return write_vti(path, *last);
    if (has_ending(path, ".stl")) return write_stl(path, *last, context);
    write_npy(path, last->scenario, array_on_show(*last));
}

}  // namespace spinodal

#include <fmt/format.h>

#include <bit>

#include "engine/analysis/surfaces.hpp"
#include "engine/io/raster/threshold.hpp"
#include "engine/io/results/exports.hpp"
#include "engine/support/system/file.hpp"

namespace spinodal {
void write_stl(const std::filesystem::path& path, const Snapshot& snapshot, const ContextOnDemand& context) {
    const Scenario& scenario = snapshot.scenario;
    const NamedArray array = array_on_show(snapshot);
    if (scenario.size.size() != 3)
        throw InputError(
            "An STL file holds a surface in space, so it needs a 3D grid. Export this one as .vti or .tif.");
    const DeviceField field(context(), grid_of(scenario), widened(array.numbers()));
    const std::optional<double> asked = scenario.level ? scenario.level : scenario.droplet_threshold;
    const Phase phase{asked ? *asked : two_phase_threshold(field), scenario.droplet_phase != "low"};
    const std::string side = fmt::format("{} {:.7g}", phase.above ? "above" : "at or below", phase.level);

    const Isosurface surface(field, phase);
    const std::uint32_t count = surface.triangle_count();
    if (count == 0)
        throw InputError(fmt::format("{} is nowhere {}, so there is no surface. Choose another view.level.",
                                     array.name, side));
    write_file(path, [&](OutputFile& file) {
        std::string bytes =
            fmt::format("{:<80}", fmt::format("Spinodal: {}, at t = {:.7g}", side, snapshot.time));
        for (int shift = 0; shift < 32; shift += 8) bytes.push_back(static_cast<char>(count >> shift));
        file.write(bytes);
        surface.read([&](std::string_view records) { file.write(records); });
    });
}

}  // namespace spinodal

#include <fmt/format.h>

#include <bit>

#include "engine/analysis/surfaces.hpp"
#include "engine/io/raster/threshold.hpp"
#include "engine/io/results/exports.hpp"
#include "engine/support/system/file.hpp"

namespace spinodal {
namespace {

void append_little_endian(std::string& bytes, std::uint32_t bits) {
    for (int shift = 0; shift < 32; shift += 8) bytes.push_back(static_cast<char>(bits >> shift));
}

}  // namespace

void write_stl(const std::filesystem::path& path, const Snapshot& snapshot) {
    const Scenario& scenario = snapshot.scenario;
    const NamedArray array = array_on_show(snapshot);
    if (scenario.size.size() != 3)
        throw InputError(
            "An STL file holds a surface in space, so it needs a 3D grid. Export this one as .vti or .tif.");
    const FieldValues field{grid_of(scenario), widened(array.numbers())};
    const std::optional<double> asked = scenario.level ? scenario.level : scenario.droplet_threshold;
    const Phase phase{asked ? *asked : two_phase_threshold(field.values), scenario.droplet_phase != "low"};
    const std::string side = fmt::format("{} {:.7g}", phase.above ? "above" : "at or below", phase.level);

    std::uint32_t count = 0;
    closed_surface(field, phase, [&](const Triangle&) { ++count; });
    if (count == 0)
        throw InputError(fmt::format("{} is nowhere {}, so there is no surface. Choose another view.level.",
                                     array.name, side));
    write_file(path, [&](OutputFile& file) {
        std::string bytes =
            fmt::format("{:<80}", fmt::format("Spinodal: {}, at t = {:.7g}", side, snapshot.time));
        append_little_endian(bytes, count);
        file.write(bytes);
        closed_surface(field, phase, [&](const Triangle& triangle) {
            Vertex normal = normal_of(triangle);
            const double length = std::hypot(normal[0], normal[1], normal[2]);
            for (double& part : normal) part /= length;
            bytes.clear();
            for (const Vertex& three : {normal, triangle[0], triangle[1], triangle[2]}) {
                for (const double number : three)
                    append_little_endian(bytes, std::bit_cast<std::uint32_t>(static_cast<float>(number)));
            }
            file.write(bytes.append(2, '\0'));
        });
    });
}

}  // namespace spinodal

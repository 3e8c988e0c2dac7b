#include "engine/run/live/frame.hpp"

#include <algorithm>
#include <cmath>

namespace spinodal {

Region Viewport::region(std::array<int, 2> points) const {
    // A picture this small is taken whole, so that panning never shows an edge.
    constexpr double small = 1024;
    constexpr double margin = 2;
    Region region;
    if (pixels[0] <= 0 || pixels[1] <= 0) return region;
    for (int axis = 0; axis < 2; ++axis) {
        const double n = points.at(axis);
        const double pixels_per_point = std::min(1.0, pixels.at(axis) / (extent.at(axis) * n));
        double first = std::floor(start.at(axis) * n) - margin;
        double span = std::ceil(extent.at(axis) * n) + 1 + 2 * margin;
        if (span >= n || n * pixels_per_point <= small) {
            first = 0;
            span = n;
        }
        region.start.at(axis) = static_cast<int>(first - n * std::floor(first / n));
        region.span.at(axis) = static_cast<int>(span);
        region.pixels.at(axis) = static_cast<int>(std::min(span, std::ceil(span * pixels_per_point)));
    }
    return region;
}

Region Viewport::volume(const Grid& grid, int most) const {
    if (pixels[0] <= 0 || pixels[1] <= 0 || grid.axes < 3) return {};
    const std::size_t longest = std::min(most, std::max(pixels[0], pixels[1]));
    // A whole number of points to a voxel, or nearly, which keeps surfaces even.
    const auto voxels = [&](std::size_t n) { return static_cast<int>(n / ((n + longest - 1) / longest)); };
    return {.pixels = {voxels(grid.size[0]), voxels(grid.size[1])}, .layers = voxels(grid.size[2])};
}

Panel Caption::panel(Quantity quantity) const {
    if (quantity == Quantity::difference)
        return {
            subject.kind == Subject::Kind::composite ? Subject{Subject::Kind::field, subject.field} : subject,
            difference};
    const auto place = static_cast<std::size_t>(quantity) - static_cast<std::size_t>(Quantity::first_beside);
    return quantity >= Quantity::first_beside && place < beside.size() ? beside[place]
                                                                       : Panel{subject, range};
}

std::string Caption::name_of(Quantity quantity) const {
    if (quantity == Quantity::power) return "spectrum";
    if (quantity == Quantity::difference) return "difference";
    switch (const Subject own = panel(quantity).subject; own.kind) {
    case Subject::Kind::field: return fields.empty() ? "" : fields.at(own.field);
    case Subject::Kind::potential: return "potential";
    case Subject::Kind::composite: return "composite";
    default: return own.output;
    }
}

Caption caption_of(const Scenario& scenario, Section section) {
    Caption caption;
    caption.box = grid_of(scenario);
    for (std::size_t wall = 0; wall < Wall::mask; ++wall) {
        if (scenario.touches(wall) && std::ranges::count(scenario.mirror, Wall::names.at(wall)) > 0)
            caption.mirror.sides.at(wall / 2) = wall % 2 == 0 ? -1 : 1;
    }
    caption.grid = caption.mirror.unfolded(caption.box);
    if (caption.grid.axes < 3) section = {};
    section.depth = std::min(section.depth, static_cast<int>(caption.box.size.at(section.normal)) - 1);
    caption.section = section;
    caption.fields = scenario.field_names();
    caption.inked = scenario.fields.empty() ? caption.fields.size()
                                            : std::ranges::count(scenario.run_fields(), -1, &RunField::axis);
    caption.inks_grains = scenario.sparse_family() != nullptr;
    caption.units = scenario.units;
    caption.subject = subject_named(scenario, scenario.show);
    for (const std::string& name : scenario.beside)
        caption.beside.push_back({subject_named(scenario, name), {}});
    return caption;
}

Subject subject_named(const Scenario& scenario, const std::string& name) {
    using enum Subject::Kind;
    const auto shown = static_cast<int>(scenario.shown_index());
    if (name == "field") return {field, shown};
    if (name == "potential") return {potential, shown};
    if (name == "composite") return {composite, shown};
    const std::vector<std::string> fields = scenario.field_names();
    const auto own = std::ranges::find(fields, name);
    return own != fields.end() ? Subject{field, static_cast<int>(own - fields.begin())}
                               : Subject{output, shown, name};
}

}  // namespace spinodal

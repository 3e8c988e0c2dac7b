#include "engine/run/live/preview.hpp"

#include "engine/run/starts/initial.hpp"

namespace spinodal {
namespace {

/// The cell at the start of each pixel of a region that covers those axes. Any other is at `depth`.
void add_cells(std::vector<std::size_t>& cells, const Caption& caption, const Region& region,
               std::array<int, 3> axes, int depth) {
    const Grid& grid = caption.box;
    const std::array shape = region.shape();
    for (std::size_t pixel = 0; pixel < region.pixel_count(); ++pixel) {
        Size3 point{};
        for (std::size_t side = 0, rest = pixel; side < 3; rest /= shape.at(side++)) {
            const int axis = axes.at(side);
            if (shape.at(side) > 1)
                point.at(axis) = caption.mirror.folded(
                    grid, axis, rest % shape.at(side) * caption.grid.size.at(axis) / shape.at(side));
        }
        point.at(axes[2]) += depth;
        cells.push_back((point[2] * grid.size[1] + point[1]) * grid.size[0] + point[0]);
    }
}

std::vector<double> start_values(const Request& request, std::size_t field,
                                 std::span<const std::size_t> cells) {
    if (!request.from) return sample_initial_field(request.scenario, field, cells);
    const std::size_t first = field * grid_of(request.from->scenario).cells();
    std::vector<double> values;
    std::visit(
        [&](const auto& all) {
            for (const std::size_t cell : cells) values.push_back(all.at(first + cell));
        },
        request.from->saved.arrays.at(Snapshot::fields));
    return values;
}

}  // namespace

void publish_preview(const Request& request, const Section& section, FrameTarget& target) {
    constexpr int section_side = 512;
    constexpr int volume_side = 64;
    Caption caption = caption_of(request.first_scenario(), section);
    caption.is_preview = true;
    caption.subject = {Subject::Kind::field, caption.subject.field};
    caption.sample.time = request.from ? request.from->time : 0;
    const Viewport whole{.pixels = {section_side, section_side}};
    const Region& flat = caption.regions[Quantity::field] =
        whole.region(caption.section.points(caption.grid));
    const Region& solid = caption.regions[Quantity::volume] = whole.volume(caption.grid, volume_side);
    std::vector<std::size_t> cells;
    const auto [across, down] = caption.section.axes();
    add_cells(cells, caption, flat, {across, down, caption.section.normal}, caption.section.depth);
    add_cells(cells, caption, solid, {0, 1, 2}, 0);
    std::vector<double> values;
    try {
        values = start_values(request, caption.subject.field, cells);
    } catch (const std::exception&) {
        return;
    }
    caption.range = {INFINITY, -INFINITY};
    for (const double value : values)
        caption.range = {std::fmin(caption.range.low, value), std::fmax(caption.range.high, value)};
    if (!std::isfinite(caption.range.width())) return;
    PerQuantity<std::vector<double>> pictures;
    const auto end_of_section = values.begin() + static_cast<std::ptrdiff_t>(flat.pixel_count());
    pictures[Quantity::field].assign(values.begin(), end_of_section);
    pictures[Quantity::volume].assign(end_of_section, values.end());
    target.preview(caption, pictures);
}

}  // namespace spinodal

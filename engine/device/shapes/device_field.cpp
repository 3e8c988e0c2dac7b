#include "engine/device/shapes/device_field.hpp"

#include "engine/device/compute/plain_buffers.hpp"
#include "engine/device/fft/pipeline.hpp"
#include "engine/device/fft/reduction.hpp"

namespace spinodal {

namespace {

constexpr std::size_t most_bins = 4096;
constexpr std::size_t most_groups = 4096;

}  // namespace

DeviceField::DeviceField(const std::shared_ptr<Context>& context, const Grid& grid, Precision precision,
                         double time)
    : context_(context),
      queue_(context->make_queue()),
      grid_(grid),
      precision_(precision),
      time_(time),
      memory_(room_for<std::byte>(queue_, grid.cells() * real_bytes(precision))) {}

DeviceField::DeviceField(const std::shared_ptr<Context>& context, const Grid& grid,
                         std::span<const double> values, double time)
    : DeviceField(context, grid, context->device().has_double ? Precision::fp64 : Precision::fp32, time) {
    build(*context, precision_, values_path);
    if (precision_ == Precision::fp32) {
        write_items(queue_, memory_, converted<float>(values));
    } else {
        write_items(queue_, memory_, values);
    }
}

DeviceField::DeviceField(const Pipeline& pipeline, const Buffer& fields, std::size_t field, double time)
    : context_(pipeline.shared_context()),
      queue_(pipeline.queue()),
      grid_(pipeline.grid()),
      precision_(fields.precision()),
      time_(time),
      memory_(fields.memory()),
      first_(field * grid_.cells()) {}

DeviceField DeviceField::copy() const {
    DeviceField own(context_, grid_, precision_, time_);
    queue_.copy(memory_, first_ * real_bytes(precision_), own.memory_, 0,
                grid_.cells() * real_bytes(precision_));
    queue_.finish();
    return own;
}

void DeviceField::copy_to(Buffer& target) const {
    queue_.copy(memory_, first_ * real_bytes(precision_), target.memory(), 0,
                grid_.cells() * real_bytes(precision_));
    queue_.finish();
}

std::vector<double> DeviceField::read() const {
    Buffer values(queue_, precision_, grid_.cells());
    copy_to(values);
    return values.read();
}

Program DeviceField::build(Context& context, Precision precision, const char* path) {
    Generated code = core_macros({Grid(), precision, 1}, Layout::rows_first(Grid()),
                                 Reduction::group_size(context.device()));
    code.macros["HUGE_GRID"] = "1";
    return context.build(program_text(path, code + macros({{"MOST_BINS", most_bins}})));
}

Kernel& DeviceField::kernel(const char* path, const char* name) const {
    if (!kernels_.contains(name))
        kernels_.try_emplace(name, queue_, precision_, build(*context_, precision_, path), name)
            .first->second.bind_from(1, memory_, std::array<std::uint64_t, 4>{first_, grid_.cells()});
    return kernels_.at(name);
}

/// Each counts exactly, even in single precision.
std::size_t DeviceField::groups() const {
    return std::clamp<std::size_t>(grid_.cells() >> 12, 1, most_groups);
}

std::vector<double> DeviceField::totals(Kernel& kernel, std::size_t groups) const {
    groups = std::min(groups, most_groups);
    if (!totals_) totals_.emplace(queue_, precision_, most_groups * Reduction::result_size);
    kernel.bind(*totals_).run_groups(groups, Reduction::group_size(context_->device()));
    return Reduction::combined(totals_->read(0, groups * Reduction::result_size), {});
}

Distribution::Tally DeviceField::tally(std::array<double, 2> levels) const {
    const std::vector<double> found =
        totals(kernel(values_path, "tally_values").bind_last(Real4{levels[0], levels[1]}), groups());
    const auto maxima = std::span(found).subspan(Reduction::first_maximum);
    return {{found[0], found[1]}, {found[2], found[3]}, -maxima[1], maxima[0], maxima[2] == INFINITY};
}

double DeviceField::squares_about(double centre) const {
    return totals(kernel(values_path, "total_squares").bind_last(centre), groups())[0];
}

std::vector<double> DeviceField::counts(Range range, std::size_t bins) const {
    const Memory counts = uploaded(queue_, std::vector<std::uint32_t>(bins));
    kernel(values_path, "count_bins")
        .bind(counts)
        .bind_last(range.low, range.width(), static_cast<int>(std::min(bins, most_bins)))
        .run_groups(groups() / 4 + 1, Reduction::group_size(context_->device()));
    const auto found = read_items<std::uint32_t>(queue_, counts, bins);
    return {found.begin(), found.end()};
}

Labelling& DeviceField::marked(Phase phase) const {
    if (!labelling_) labelling_.emplace(*context_, queue_, grid_);
    kernel(values_path, "mark_phase")
        .bind(labelling_->marks())
        .bind_last(box_of(grid_), phase.level, phase.above ? 1 : 0)
        .run_items(labelling_->words());
    return *labelling_;
}

}  // namespace spinodal

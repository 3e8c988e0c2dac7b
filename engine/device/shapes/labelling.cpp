#include "engine/device/shapes/labelling.hpp"

#include <algorithm>

#include "engine/device/compute/plain_buffers.hpp"
#include "engine/device/compute/source.hpp"
#include "engine/support/error.hpp"

namespace spinodal {

namespace {

enum LinkJob { unite_within, unite_across, list_across };

}  // namespace

Int4 box_of(const Grid& grid) {
    Int4 box{};
    for (int axis = 0; axis < 3; ++axis) {
        box.at(axis) = static_cast<int>(grid.size.at(axis));
        box[3] |= !grid.wall.at(axis) && grid.size.at(axis) > 1 ? 1 << axis : 0;
    }
    return box;
}

Labelling::Labelling(Context& context, Queue queue, const Grid& grid, bool has_owners)
    : queue_(std::move(queue)),
      grid_(grid),
      box_(box_of(grid)),
      words_((grid.size[0] + 31) / 32 * grid.size[1] * grid.size[2]),
      program_(build(context)),
      inside_(room_for<std::uint32_t>(queue_, words_)),
      starts_(room_for<std::uint32_t>(queue_, words_)),
      counter_(room_for<std::uint32_t>(queue_, 1)) {
    const std::size_t in_word = std::min<std::size_t>(32, grid.size[0]);
    const std::size_t runs = words_ * (has_owners ? in_word : (in_word + 1) / 2);
    if (std::max(runs, grid.cells()) >= std::numeric_limits<std::uint32_t>::max())
        throw InputError("A grid of " + grid.size_text() +
                         " has too many points to find its pieces. The most are 2³².");
    parents_ = room_for<std::uint32_t>(queue_, runs);
    notes_ = room_for<std::uint32_t>(queue_, runs);
}

Program Labelling::build(Context& context) {
    return context.build(
        program_text("kernels/device/shapes/labelling.cl", precision_macros(Precision::fp32)));
}

Kernel& Labelling::kernel(const char* name) {
    return kernels_.try_emplace(name, queue_, Precision::fp32, program_, name).first->second;
}

template <typename... Arguments>
void Labelling::run(const char* name, std::size_t items, const Arguments&... arguments) {
    kernel(name).bind(box_, inside_, starts_, owners_, parents_, arguments...).run_items(items);
}

std::uint32_t Labelling::counted(const char* name, int job, const Memory& list) {
    clear_ints(queue_, counter_, 1);
    run(name, words_, job, counter_, list, notes_);
    return read_items<std::uint32_t>(queue_, counter_, 1)[0];
}

void Labelling::mark_flagged(const std::vector<std::uint8_t>& flags) {
    const Memory bytes = uploaded(queue_, flags);
    kernel("mark_flagged").bind(inside_, box_, bytes).run_items(words_);
}

void Labelling::mark_owned(const Memory& owners) {
    owners_ = owners;
    kernel("mark_owned").bind(inside_, box_, owners_, 0).run_items(words_);
}

std::int64_t Labelling::euler_characteristic() {
    clear_ints(queue_, counter_, 1);
    kernel("count_shapes").bind(counter_, box_, inside_).run_items(grid_.size[1] * grid_.size[2]);
    return read_items<int>(queue_, counter_, 1)[0];
}

std::size_t Labelling::find_pieces(bool wraps) {
    run("find_runs", words_);
    run("join_runs", words_, int{unite_within}, counter_, Memory(), notes_);
    if (wraps && box_[3] != 0) run("join_runs", words_, int{unite_across}, counter_, Memory(), notes_);
    roots_.clear();
    return count_ = counted("find_roots", 0, {});
}

const std::vector<std::uint32_t>& Labelling::roots() {
    if (roots_.size() == count_) return roots_;
    listed_roots_ = room_for<std::uint32_t>(queue_, count_);
    roots_ = read_items<std::uint32_t>(queue_, listed_roots_, counted("find_roots", 0, listed_roots_));
    std::ranges::sort(roots_);
    write_items(queue_, listed_roots_, roots_);
    return roots_;
}

Memory Labelling::swap_notes(bool leaves_numbers) {
    Memory taken = room_for<std::uint32_t>(queue_, count_);
    if (!roots().empty())
        kernel("swap_notes")
            .bind(notes_, listed_roots_, taken, static_cast<int>(count_), leaves_numbers ? 1 : 0)
            .run_items(count_);
    return taken;
}

std::vector<std::uint32_t> Labelling::count_cells(const Memory& marks) {
    swap_notes(false);
    run("count_cells", words_, marks, notes_);
    return read_items<std::uint32_t>(queue_, swap_notes(false), count_);
}

std::vector<std::uint32_t> Labelling::core_sizes() {
    const Memory cores = room_for<std::uint32_t>(queue_, words_);
    kernel("mark_owned").bind(cores, box_, owners_, 1).run_items(words_);
    return count_cells(cores);
}

std::vector<int> Labelling::labels(std::size_t first_row, std::size_t rows) {
    const std::size_t cells = rows * grid_.size[0];
    const Memory labels = room_for<int>(queue_, cells);
    swap_notes(true);
    run("label_cells", cells, notes_, labels, static_cast<int>(first_row), static_cast<int>(rows));
    return read_items<int>(queue_, labels, cells);
}

std::vector<Labelling::Crossing> Labelling::crossings() {
    if (box_[3] == 0) return {};
    std::size_t faces = 0;
    for (int axis = 0; axis < 3; ++axis) faces += (box_[3] >> axis & 1) * grid_.cells() / grid_.size.at(axis);
    if (!crossings_) crossings_ = room_for<Crossing>(queue_, faces);
    return read_items<Crossing>(queue_, crossings_, counted("join_runs", list_across, crossings_));
}

std::vector<int> pieces_of(Context& context, const Grid& grid, const std::vector<std::uint8_t>& flags) {
    Labelling labelling(context, context.make_queue(), grid);
    labelling.mark_flagged(flags);
    labelling.find_pieces(true);
    return labelling.labels(0, grid.size[1] * grid.size[2]);
}

}  // namespace spinodal

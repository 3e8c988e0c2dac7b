#include "engine/device/multigrid/multigrid.hpp"

#include "engine/compiler/lowering/multigrid_stencil.hpp"
#include "engine/device/compute/plain_buffers.hpp"
#include "engine/device/fft/reduction.hpp"
#include "engine/support/error.hpp"

namespace spinodal {
namespace {

constexpr std::size_t fine_reals = 3;
constexpr std::size_t fine_ints = 2;
constexpr std::size_t coarse_reals = 5;
constexpr std::size_t coarse_ints = 5;
/// Only a chain of ever weaker links needs more, and is then left to the smoother.
constexpr std::size_t most_levels = 32;

/// For each fine node, a little more than a full box needs.
double coarse_nodes_for_each(int axes) {
    return 1.1 / ((1 << axes) - 1);
}

Int4 own_size(const Pipeline& pipeline) {
    Size3 size = pipeline.grid().size;
    if (pipeline.grid().axes > 1) size.at(pipeline.grid().axes - 1) = pipeline.slab().planes.count;
    return {static_cast<int>(size[0]), static_cast<int>(size[1]), static_cast<int>(size[2]), 1};
}

Int4 halved(Int4 size) {
    for (int& each : size) each = (each + 1) / 2;
    return size;
}

std::size_t places_in(Int4 size) {
    return static_cast<std::size_t>(size[0]) * size[1] * size[2];
}

bool is_cut(const Pipeline& pipeline) {
    return pipeline.cells() < pipeline.grid().cells();
}

}  // namespace

std::pair<double, double> Multigrid::memory_for_cell(int axes) {
    const double nodes = coarse_nodes_for_each(axes);
    return {fine_reals + nodes * (coarse_reals + 2.0 * axes),
            sizeof(int) * (fine_ints + nodes * (coarse_ints + 2.0 * axes) + 4.0 / (1 << axes))};
}

Multigrid::Multigrid(const Pipeline& pipeline, std::size_t components)
    : pipeline_(pipeline),
      components_(components),
      size_(own_size(pipeline)),
      nodes_(components * pipeline.cells()),
      group_(Reduction::group_size(pipeline.context().device())),
      fine_{pipeline.make_buffer(multigrid_rows(pipeline.grid().axes, is_cut(pipeline)) * nodes_),
            pipeline.make_buffer(fine_reals * nodes_),
            room_for<int>(pipeline_.queue(), fine_ints * nodes_),
            {},
            0},
      coarse_(make_coarse(0, 0)),
      places_{room_for<int>(pipeline_.queue(), 2 * components * places_in(halved(size_))),
              room_for<int>(pipeline_.queue(), 2 * components * places_in(halved(size_)))},
      used_(room_for<int>(pipeline_.queue(), 2)) {
    if (nodes_ > std::numeric_limits<int>::max() / 2)
        throw InputError(
            "The grid has too many points for a solve on one device. Use fewer, or --distributed.");
    const int axes = pipeline.grid().axes;
    const auto nodes =
        static_cast<std::size_t>(coarse_nodes_for_each(axes) * static_cast<double>(nodes_)) + 64;
    coarse_ = make_coarse(nodes, 2 * nodes * axes);
    const Generated shape = macros({{"AXES", axes},
                                    {"COMPONENTS", components},
                                    {"SIZE_X", size_[0]},
                                    {"SIZE_Y", size_[1]},
                                    {"SIZE_Z", size_[2]},
                                    {"GROUP", group_}});
    const auto build = [&](const std::string& file, std::initializer_list<const char*> names) {
        const Program program = pipeline.build("kernels/device/multigrid/" + file, shape);
        for (const char* name : names) kernels_.emplace(name, pipeline.kernel(program, name));
    };
    build("coarsen.cl",
          {"weigh_fine", "cut_slab", "aggregate_fine", "aggregate_coarse", "connect_fine", "connect_coarse"});
    build("cycle.cl",
          {"start_fine", "residual_fine", "interpolate_fine", "sweep_fine", "finish_fine", "coarse_steps"});
}

Multigrid::Arrays Multigrid::make_coarse(std::size_t nodes, std::size_t links) const {
    return {pipeline_.make_buffer(links), pipeline_.make_buffer(coarse_reals * nodes),
            room_for<int>(pipeline_.queue(), coarse_ints * nodes), room_for<int>(pipeline_.queue(), links),
            static_cast<int>(nodes)};
}

template <typename... Arguments>
Kernel& Multigrid::bound(Kernel& kernel, const Arguments&... arguments) const {
    return kernel.bind(fine_.links, fine_.reals, fine_.ints, fine_.link_ends, fine_.room, coarse_.links,
                       coarse_.reals, coarse_.ints, coarse_.link_ends, coarse_.room, arguments...);
}

void Multigrid::run_on_fine(const Kernel& kernel) const {
    group_ > 1 ? kernel.run_items(nodes_) : kernel.run_groups(nodes_ / size_[0], 1);
}

void Multigrid::coarsen() {
    if (is_cut(pipeline_)) bound(kernels_.at("cut_slab")).run_items(nodes_);
    run_on_fine(bound(kernels_.at("weigh_fine")));
    std::optional<std::vector<int>> starts;
    while (!starts) starts = make_levels();
    plan_cycle(*starts);
}

std::optional<std::vector<int>> Multigrid::make_levels() {
    const Queue& queue = pipeline_.queue();
    const auto link_room = static_cast<int>(coarse_.links.size());
    std::array<int, 2> used{};
    clear_ints(queue, used_, used.size());
    std::vector<int> starts{0};
    for (Int4 size = size_;; size = halved(size)) {
        const std::string from = starts.size() == 1 ? "fine" : "coarse";
        bound(kernels_.at("aggregate_" + from), size, places_[0], places_[1], used_)
            .run_items(components_ * places_in(halved(size)));
        std::swap(places_[0], places_[1]);
        queue.read(used_, 0, std::as_writable_bytes(std::span(used)));
        if (used[0] > coarse_.room || used[1] > link_room) break;
        if (used[0] == starts.back()) return starts;
        if (starts.size() == most_levels) {
            // The last level keeps its parents, but their solution stays 0.
            coarse_.reals.fill(0, coarse_.room + starts.back(), used[0] - starts.back());
            return starts;
        }
        bound(kernels_.at("connect_" + from), Int4{starts.back(), used[0]}, link_room, used_)
            .run_items(used[0] - starts.back());
        starts.push_back(used[0]);
    }
    const auto enough = [](std::size_t room, std::size_t needed) {
        return needed > room ? needed + needed / 2 : room;
    };
    coarse_ = make_coarse(enough(coarse_.room, used[0]), enough(link_room, used[1]));
    return std::nullopt;
}

/// The steps are those of kernels/device/multigrid/cycle.cl. A level that is far smaller than the finest gets
/// four sweeps each way, and any other two.
void Multigrid::plan_cycle(const std::vector<int>& starts) {
    enum { restrict_fine, restrict_coarse, sweep_to_x, sweep_to_y, find_residual, add_parents };
    // A launch costs about as much as one group's work on so many nodes.
    const int few_nodes = group_ > 1 ? 512 : 4096;
    std::vector<int> steps;
    launches_.clear();
    const auto add = [&](int kind, int weight, std::size_t level) {
        const int count = starts[level + 1] - starts[level];
        const auto number = static_cast<int>(steps.size() / 4);
        const std::size_t groups =
            count <= few_nodes ? 1 : (count - 1) / (group_ > 1 ? group_ : few_nodes / 2) + 1;
        if (launches_.empty() || groups > 1 || launches_.back().groups > 1)
            launches_.push_back({number, number, groups});
        ++launches_.back().end;
        steps.insert(steps.end(), {kind, weight, starts[level], starts[level + 1]});
    };
    const auto weights = [&](std::size_t level) {
        return 6 * static_cast<std::size_t>(starts[level + 1] - starts[level]) > nodes_
                   ? std::vector{0, 1}
                   : std::vector{2, 3, 4, 5};
    };
    for (std::size_t level = 0; level + 1 < starts.size(); ++level) {
        for (int i = 0; const int weight : weights(level)) {
            add(i > 0        ? (i % 2 == 1 ? sweep_to_x : sweep_to_y)
                : level == 0 ? restrict_fine
                             : restrict_coarse,
                weight, level);
            ++i;
        }
        add(find_residual, 0, level);
    }
    for (std::size_t level = starts.size() - 1; level-- > 0;) {
        add(add_parents, 0, level);
        for (int i = 0; const int weight : weights(level))
            add(i++ % 2 == 0 ? sweep_to_y : sweep_to_x, weight, level);
    }
    if (!steps.empty()) steps_ = uploaded(pipeline_.queue(), steps);
}

void Multigrid::cycle(Buffer& b) {
    run_on_fine(bound(kernels_.at("start_fine"), b));
    if (!launches_.empty()) {
        run_on_fine(bound(kernels_.at("residual_fine"), b));
        Kernel& steps = bound(kernels_.at("coarse_steps"), steps_);
        for (const Launch& launch : launches_)
            steps.bind_last(launch.first, launch.end).run_groups(launch.groups, group_);
        run_on_fine(bound(kernels_.at("interpolate_fine")));
    }
    run_on_fine(bound(kernels_.at("sweep_fine"), b));
    run_on_fine(bound(kernels_.at("finish_fine"), b));
}

}  // namespace spinodal

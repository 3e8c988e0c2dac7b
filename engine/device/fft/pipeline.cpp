#include "engine/device/fft/pipeline.hpp"

#include <fmt/ranges.h>

#include "engine/device/fft/reduction.hpp"
#include "engine/device/fft/self_check.hpp"

namespace spinodal {
namespace {

/// The phases of kernels/device/fft/plain_pass.cl, after its trial.
constexpr int forward_job = job::phase;
constexpr int inverse_job = 2 * job::phase;

/// The numbers of a ControlBlock, and where its notes start.
constexpr std::size_t control_block_size = 16;
constexpr std::size_t first_note = 8;

/// A chain runs for a few milliseconds at most, so that drawing gets its turn.
constexpr std::int64_t chained_cycles = 512;

}  // namespace

Generated core_macros(const Workload& workload, const Layout& layout, std::size_t group,
                      const Communicator& communicator) {
    const Grid& grid = workload.grid;
    const Slab slab(grid, communicator);
    return precision_macros(workload.precision) +
           macros({{"HUGE_GRID",
                    2 * workload.fields * layout.modes() > std::numeric_limits<std::int32_t>::max() ? 1 : 0},
                   {"NX", grid.size[0]},
                   {"NY", grid.size[1]},
                   {"NZ", grid.size[2]},
                   {"FIELDS", workload.fields},
                   {"WALL_X", grid.wall[0] ? 1 : 0},
                   {"WALL_Y", grid.wall[1] ? 1 : 0},
                   {"WALL_Z", grid.wall[2] ? 1 : 0},
                   {"SLAB", communicator.is_distributed() ? 1 : 0},
                   {"FIRST_ROW", slab.cells().first / grid.size[0]},
                   {"OWN_ROWS", slab.cells().count / grid.size[0]},
                   {"FIRST_COLUMN", slab.columns.first},
                   {"OWN_COLUMNS", slab.columns.count},
                   {"FIRST_MIRROR", slab.mirrors.first},
                   {"MODES_X", layout.modes_x},
                   {"STRIDE_X", layout.stride[0]},
                   {"STRIDE_Y", layout.stride[1]},
                   {"STRIDE_Z", layout.stride[2]},
                   {"GROUP", group}});
}

Pipeline::Pipeline(std::shared_ptr<Context> context, const Workload& workload, const Layout& layout)
    : context_(std::move(context)),
      grid_(workload.grid),
      slab_(grid_, context_->communicator()),
      layout_(layout),
      precision_(workload.precision),
      fields_(workload.fields),
      room_(fields_),
      queue_(context_->make_queue()) {}

Program Pipeline::build(const std::string& path, const Generated& generated) const {
    const auto channels = generated.macros.find("FIELDS");
    const Workload workload{grid_, precision_,
                            channels == generated.macros.end() ? fields_ : std::stoul(channels->second)};
    const Generated core =
        core_macros(workload, layout_, Reduction::group_size(context_->device()), communicator());
    return awaited_.emplace_back(context_->build(program_text(path, generated + core)));
}

Pass Pipeline::build_pass(const PassSource& source) const {
    Pass::Kernels kernels = assemble(source);
    Buffer control_block =
        make_buffer(control_block_size + (source.kind == PassKind::self_controlled ? 4 * kernels.groups : 0));
    return {source, std::move(kernels), std::move(control_block)};
}

void Pipeline::run(const Pass& pass, std::int64_t cycles) {
    loaded_by_ = nullptr;
    if (pass.kind_ != PassKind::filter) return resume(pass, cycles);
    walk(pass, 1, 4, job::first | job::final);
    transforms_ += 2 * static_cast<std::int64_t>(pass.channels_.most());
}

void Pipeline::resume(const Pass& pass, std::int64_t cycles) {
    const auto [inputs, outputs] = pass.channels_;
    const bool is_once = pass.kind_ == PassKind::once;
    for (std::int64_t left = cycles; left > 0; left -= chained_cycles) {
        const bool goes_on = loaded_by_ == &pass;
        walk(pass, goes_on || inputs == 0 ? 1 : 0, 2 * std::min(left, chained_cycles) + (outputs > 0 ? 1 : 0),
             (goes_on ? 0 : job::first) | (is_once ? job::final : 0));
        loaded_by_ = is_once ? nullptr : &pass;
    }
    transforms_ += cycles * static_cast<std::int64_t>(inputs + outputs);
}

void Pipeline::run_to_end(const Pass& pass, int expected_cycles, std::int64_t most_cycles) {
    loaded_by_ = nullptr;
    for (int next = job::first; next != job::over;) {
        const std::int64_t ahead = pass.kernels_.chain     ? chained_cycles
                                   : reads_control_block() ? std::max(expected_cycles, 1)
                                                           : 1;
        walk(pass, 0, 2 * ahead, next);
        pass.ending_.start(pass.control_block_, 0, control_block_size);
        if (ahead >= most_cycles) return;
        const std::vector<double> control_block = pass.ending_.finish();
        next = static_cast<int>(control_block[0]);
        expected_cycles = 2 + static_cast<int>(control_block[1]) / 6;
    }
}

std::vector<double> Pipeline::notes_of(const Pass& pass, int& cycles) {
    const std::vector<double> control_block = pass.ending_.finish();
    cycles = static_cast<int>(control_block[1]);
    transforms_ += (2 * cycles - 1) * static_cast<std::int64_t>(fields_);
    return {control_block.begin() + first_note, control_block.end()};
}

void Pipeline::walk(const Pass& pass, std::int64_t from, std::int64_t to, int job) {
    if (pass.channels_.most() > room_) make_room(room_ = pass.channels_.most());
    if (std::optional<Kernel>& chain = pass.kernels_.chain)
        return run_chain(chain->bind(pass.control_block_, job), pass.channels_, static_cast<int>(from),
                         static_cast<int>(to));
    for (std::int64_t half = from; half < to; ++half) {
        const int left_out = (half == from ? 0 : job::first) | (half == to - 1 ? 0 : job::final);
        const bool is_told = pass.kind_ != PassKind::self_controlled || half < 2;
        const int own = pass.kind_ == PassKind::self_controlled ? job & ~(half == 0 ? job::final : job::first)
                                                                : job & ~left_out;
        run_half(pass, half % 2 == 1, is_told ? own : job::asks);
    }
}

void Pipeline::run_half(const Pass& pass, bool of_cells, int job) {
    Pass::Kernels& kernels = pass.kernels_;
    const bool is_first = (job & job::first) != 0;
    const bool is_self_controlled = pass.kind_ == PassKind::self_controlled;
    const Launch inwards{pass.control_block_, job, pass.channels_.inputs, is_self_controlled};
    Launch outwards{pass.control_block_, job, pass.channels_.outputs, is_self_controlled};
    if (!of_cells) {
        Kernel& visit = is_first && kernels.first_visit ? *kernels.first_visit : *kernels.visit;
        return run_modes(visit.bind(pass.control_block_, job), is_first ? inwards : outwards);
    }
    if (!is_first) run_between(Direction::inverse, inwards);
    run_cells(kernels.cells->bind(pass.control_block_, job),
              {pass.control_block_, job, pass.channels_.most(), is_self_controlled});
    if (is_self_controlled) {
        if (communicator().size() > 1) share_sums(pass);
        if (kernels.control)
            kernels.control->bind(pass.control_block_, job)
                .run_groups(1, Reduction::group_size(context_->device()));
        outwards.job = job::asks;
    }
    if ((job & job::final) == 0) run_between(Direction::forward, outwards);
}

/// The first group gets the sums of all groups of all ranks, and the others none.
void Pipeline::share_sums(const Pass& pass) const {
    const std::vector<double> groups =
        pass.control_block_.read(control_block_size, pass.control_block_.size() - control_block_size);
    std::vector<double> sums(4);
    for (std::size_t i = 0; i < groups.size(); ++i) sums[i % 4] += groups[i];
    sums = communicator().summed(std::move(sums));
    sums.resize(groups.size());
    pass.control_block_.write(sums, control_block_size);
}

void Pipeline::finish_inverse(Buffer& field) {
    walk(plain_->bind_modes(Memory(), Real4{}).bind_cells(field, 0.0), 1, 2, inverse_job | job::final);
    if (!inverse_keeps_input()) loaded_by_ = nullptr;
    transforms_ += static_cast<std::int64_t>(fields_);
}

void Pipeline::forward(const Buffer& field, Buffer& spectrum) {
    plain_->bind_modes(spectrum, Real4{}).bind_cells(field, 0.0);
    walk(*plain_, 1, 3, forward_job | job::first | job::final);
    loaded_by_ = nullptr;
    transforms_ += static_cast<std::int64_t>(fields_);
}

void Pipeline::inverse(const Buffer& spectrum, Buffer& field) {
    plain_->bind_modes(spectrum, Real4{}).bind_cells(field, 0.0);
    walk(*plain_, 0, 2, inverse_job | job::first | job::final);
    loaded_by_ = nullptr;
    transforms_ += static_cast<std::int64_t>(fields_);
}

const Pass& Pipeline::trial(const Buffer& state, const Real4& unit, double cubic) {
    return plain_->bind_modes(state, unit).bind_cells(Memory(), cubic);
}

void Pipeline::prepare() {
    plain_ = build_pass({PassKind::phased, {fields_, fields_}, "kernels/device/fft/plain_pass.cl"});
    self_check_ = build("kernels/device/fft/self_check.cl");
}

void Pipeline::check() {
    if (const std::optional<Program> program = std::exchange(self_check_, std::nullopt)) {
        context_->check_once(fmt::format("{} {} {} {} {} {}", recipe().backend, recipe().tuning(), grid_.size,
                                         grid_.wall, fields_, name_of(precision_)),
                             [&] { SelfCheck(*this, *program).run(); });
    }
    for (const Program& program : std::exchange(awaited_, {})) program.get();
}

}  // namespace spinodal

#include "engine/fft/pipeline.hpp"

#include <fmt/format.h>

#include <future>

#include "engine/fft/reduction.hpp"
#include "engine/fft/self_check.hpp"

namespace spinodal {

Generated core_macros(const Workload& workload, const Layout& layout, std::size_t group) {
    const Grid& grid = workload.grid;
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
                   {"MODES_X", layout.modes_x},
                   {"STRIDE_X", layout.stride[0]},
                   {"STRIDE_Y", layout.stride[1]},
                   {"STRIDE_Z", layout.stride[2]},
                   {"GROUP", group}});
}

Generated pass_source(PassKind kind, Channels channels, const std::string& path) {
    Generated pass = macros(
        {{"LOADS", channels.inputs}, {"STORES", channels.outputs}, {"ONCE", kind == PassKind::once ? 1 : 0}});
    pass.files["generated/pass.cl"] = fmt::format("#include \"{}\"\n", path);
    return pass;
}

Pass::Pass(PassKind kind, Kernel first_visit, Kernel cells, Kernel visit, std::optional<Kernel> chain)
    : kind_(kind),
      first_visit_(std::move(first_visit)),
      cells_(std::move(cells)),
      visit_(std::move(visit)),
      chain_(std::move(chain)) {}

Pipeline::Pipeline(std::shared_ptr<Context> context, const Workload& workload, const Layout& layout)
    : context_(std::move(context)),
      grid_(workload.grid),
      layout_(layout),
      precision_(workload.precision),
      fields_(workload.fields),
      room_(fields_),
      queue_(context_->make_queue()) {}

cl::Program Pipeline::build(const std::string& path, const Generated& generated) const {
    const Generated core =
        core_macros({grid_, precision_, fields_}, layout_, Reduction::group_size(context_->device()));
    return context_->build(program_text(path, generated + core));
}

Pass Pipeline::build_pass(PassKind kind, const std::string& path, const Generated& generated) const {
    return build_pass(kind, {kind == PassKind::store ? 0 : fields_, kind == PassKind::load ? 0 : fields_},
                      path, generated);
}

Pass Pipeline::build_pass(Channels channels, const std::string& path, const Generated& generated) const {
    return build_pass(channels.kind(), channels, path, generated);
}

Pass Pipeline::build_pass(PassKind kind, Channels channels, const std::string& path,
                          const Generated& generated) const {
    const Generated core =
        core_macros({grid_, precision_, channels.most()}, layout_, Reduction::group_size(context_->device()));
    Pass pass = assemble(kind, pass_source(kind, channels, path) + generated + core);
    pass.channels_ = channels;
    return pass;
}

void Pipeline::run(const Pass& pass, std::int64_t trips) {
    loaded_by_ = nullptr;
    resume(pass, trips);
}

void Pipeline::resume(const Pass& pass, std::int64_t trips) {
    const auto [inputs, outputs] = pass.channels_;
    if (pass.channels_.most() > room_) make_room(room_ = pass.channels_.most());
    for (std::int64_t trip = 0; trip < trips; ++trip) {
        if (inputs > 0 && loaded_by_ != &pass) run_modes(pass.first_visit_, inputs);
        loaded_by_ = pass.kind_ == PassKind::both ? &pass : nullptr;
        if (pass.chain_) {
            run_chain(*pass.chain_, trips);
            break;
        }
        run_cells(pass.cells_, pass.channels_);
        if (outputs > 0) run_modes(pass.visit_, outputs);
    }
    transforms_ += trips * static_cast<std::int64_t>(inputs + outputs);
}

void Pipeline::finish_inverse(Buffer& field) {
    run_cells(inverse_->bind_cells(field).cells_, inverse_->channels_);
    if (!inverse_keeps_input()) loaded_by_ = nullptr;
    transforms_ += static_cast<std::int64_t>(fields_);
}

void Pipeline::forward(const Buffer& field, Buffer& spectrum) {
    run(forward_->bind_cells(field).bind_modes(spectrum));
}

void Pipeline::inverse(const Buffer& spectrum, Buffer& field) {
    run(inverse_->bind_modes(spectrum).bind_cells(field));
}

void Pipeline::prepare(bool for_stepping) {
    auto forward =
        std::async(std::launch::async, [&] { return build_pass(PassKind::store, "kernels/fft/forward.cl"); });
    auto inverse =
        std::async(std::launch::async, [&] { return build_pass(PassKind::load, "kernels/fft/inverse.cl"); });
    auto trial = std::async(for_stepping ? std::launch::async : std::launch::deferred,
                            [&] { return TrialPass(*this); });
    SelfCheck check(*this);
    forward_ = forward.get();
    inverse_ = inverse.get();
    check.transforms();
    if (for_stepping) check.stepping(trial.get());
}

}  // namespace spinodal

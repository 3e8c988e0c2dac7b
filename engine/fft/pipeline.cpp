#include "engine/fft/pipeline.hpp"

#include <fmt/format.h>

#include <future>

#include "engine/fft/reduction.hpp"
#include "engine/fft/self_check.hpp"

namespace spinodal {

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
      queue_(context_->make_queue()) {}

cl::Program Pipeline::build(const std::string& path, const Generated& generated) const {
    const Generated core =
        macros({{"HUGE_GRID", 2 * modes() > std::numeric_limits<std::int32_t>::max() ? 1 : 0},
                {"NX", grid_.size[0]},
                {"NY", grid_.size[1]},
                {"NZ", grid_.size[2]},
                {"FIELDS", fields_},
                {"WALL_X", grid_.wall[0] ? 1 : 0},
                {"WALL_Y", grid_.wall[1] ? 1 : 0},
                {"WALL_Z", grid_.wall[2] ? 1 : 0},
                {"MODES_X", layout_.modes_x},
                {"STRIDE_X", layout_.stride[0]},
                {"STRIDE_Y", layout_.stride[1]},
                {"STRIDE_Z", layout_.stride[2]},
                {"GROUP", Reduction::group_size(context_->device())}});
    return context_->build(program_text(path, core + precision_macros(precision_) + generated));
}

Pass Pipeline::build_pass(PassKind kind, const std::string& path, const Generated& generated) const {
    Generated pass = generated + macros({{"LOADS", kind == PassKind::store ? 0 : 1},
                                         {"STORES", kind == PassKind::load ? 0 : 1},
                                         {"ONCE", kind == PassKind::once ? 1 : 0}});
    pass.files["generated/pass.cl"] = fmt::format("#include \"{}\"\n", path);
    return assemble(kind, pass);
}

void Pipeline::run(const Pass& pass, std::int64_t trips) {
    loaded_by_ = nullptr;
    resume(pass, trips);
}

void Pipeline::resume(const Pass& pass, std::int64_t trips) {
    for (std::int64_t trip = 0; trip < trips; ++trip) {
        if (pass.kind_ != PassKind::store && loaded_by_ != &pass) run_modes(pass.first_visit_);
        loaded_by_ = pass.kind_ == PassKind::both ? &pass : nullptr;
        if (pass.chain_) {
            run_chain(*pass.chain_, trips);
            break;
        }
        run_cells(pass.cells_, pass.kind_);
        if (pass.kind_ != PassKind::load) run_modes(pass.visit_);
    }
    transforms_ += trips * static_cast<std::int64_t>(fields_) *
                   (pass.kind_ == PassKind::load || pass.kind_ == PassKind::store ? 1 : 2);
}

void Pipeline::finish_inverse(Buffer& field) {
    run_cells(inverse_->bind_cells(field).cells_, PassKind::load);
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

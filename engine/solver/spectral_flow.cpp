// A flow on the whole box: a pass for μ (kernels/solver/rhs_potential.cl), and one for each axis
// (rhs_flux.cl).

#include <future>

#include "engine/solver/flow.hpp"

namespace spinodal {
namespace {

class SpectralFlow : public Flow {
public:
    SpectralFlow(Space& space, const DeviceModel& model, Scheme scheme)
        : Flow(space, model, scheme),
          potential_(space.make_state()),
          slopes_(room_for(space.points() * space.grid().axes, implicit_)) {
        const auto build = [&](const char* path) {
            return pipeline_.build_pass(Stages::once, path, generated());
        };
        auto flux = std::async(std::launch::async, build, "kernels/solver/rhs_flux.cl");
        to_potential_ = build("kernels/solver/rhs_potential.cl");
        flux_ = flux.get();
    }

    void precondition(Buffer& r) override { precondition_spectrum(r); }

    void remove_means(Buffer& state) override {
        for (std::size_t field = 0; field < pipeline_.fields(); ++field) {
            if (model_.host().fields[field].is_conserved())
                state.fill(0, 2 * field * pipeline_.layout().modes(), 2);
        }
    }

private:
    void run(Task task, const Buffer& input, Buffer& output) override {
        const Grid& grid = space_.grid();
        const Int4 highest = grid.highest_modes(stage_.dealias);
        pipeline_.run(to_potential_->bind_modes(input, potential_, grid.units(), highest, stage_.terms)
                          .bind_cells(int{task}, kept_, mobility_, mobility_change_, model_.parameters()));
        if (task != apply_task) total_mobility();
        for (int axis = 0; axis < grid.axes; ++axis) {
            pipeline_.run(flux_
                              ->bind_modes(int{task}, axis, input, potential_, output, mobility_totals_,
                                           stage_.draw, grid.units(), highest, stage_.terms)
                              .bind_cells(int{task}, axis, mobility_, mobility_change_, slopes_,
                                          mobility_totals_, stage_.draw, stage_.terms));
        }
    }

    Buffer potential_;
    Buffer slopes_;  ///< ∇μ at the state, axis by axis.
    std::optional<Pass> to_potential_;
    std::optional<Pass> flux_;
};

}  // namespace

std::unique_ptr<Flow> make_spectral_flow(Space& space, const DeviceModel& model, Flow::Scheme scheme) {
    return std::make_unique<SpectralFlow>(space, model, scheme);
}

}  // namespace spinodal

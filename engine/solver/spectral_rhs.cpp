// A right-hand side on the whole box: a pass for μ (kernels/solver/rhs_potential.cl), and one for each axis
// (rhs_flux.cl).

#include <future>

#include "engine/solver/right_hand_side.hpp"

namespace spinodal {
namespace {

class SpectralRhs : public RightHandSide {
public:
    SpectralRhs(Space& space, const DeviceModel& model, Scheme scheme)
        : RightHandSide(space, model, scheme),
          potential_(space.make_state()),
          gradients_(room_for(space.points() * space.grid().axes, implicit_)) {
        const auto build = [&](const char* path) {
            return pipeline_.build_pass(PassKind::once, path, generated());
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
        const Int4 highest = grid.highest_modes(coefficients_.dealias);
        pipeline_.run(to_potential_->bind_modes(input, potential_, grid.units(), highest, coefficients_.terms)
                          .bind_cells(int{task}, kept_, mobility_, mobility_change_, model_.parameters()));
        if (task != apply_task) total_mobility();
        for (int axis = 0; axis < grid.axes; ++axis) {
            pipeline_.run(flux_
                              ->bind_modes(int{task}, axis, input, potential_, output, mobility_totals_,
                                           coefficients_.draw, grid.units(), highest, coefficients_.terms)
                              .bind_cells(int{task}, axis, mobility_, mobility_change_, gradients_,
                                          mobility_totals_, coefficients_.draw, coefficients_.terms));
        }
    }

    Buffer potential_;
    Buffer gradients_;  ///< ∇μ at the state, axis by axis.
    std::optional<Pass> to_potential_;
    std::optional<Pass> flux_;
};

}  // namespace

std::unique_ptr<RightHandSide> make_spectral_rhs(Space& space, const DeviceModel& model,
                                                 RightHandSide::Scheme scheme) {
    return std::make_unique<SpectralRhs>(space, model, scheme);
}

}  // namespace spinodal

// A right-hand side in the finite volumes of a mask (kernels/solver/rhs_masked.cl). Its preconditioner fills
// the rest of the box with zeros, and solves there.

#include "engine/solver/right_hand_side.hpp"

namespace spinodal {
namespace {

class MaskedRhs : public RightHandSide {
public:
    MaskedRhs(Space& space, const DeviceModel& model, Scheme scheme)
        : RightHandSide(space, model, scheme),
          domain_(*space.domain()),
          potential_(space.make_state()),
          flux_(room_for(domain_.faces(), true)),
          kept_potential_(room_for(domain_.points(), varies_ && implicit_)),
          kept_gradient_(room_for(domain_.faces(), varies_ && implicit_)),
          box_(pipeline_.make_field()),
          box_spectrum_(pipeline_.make_spectrum()),
          program_(pipeline_.build("kernels/solver/rhs_masked.cl", generated())),
          to_potential_(pipeline_.kernel(program_, "to_potential")),
          to_flux_(pipeline_.kernel(program_, "to_flux")),
          to_output_(pipeline_.kernel(program_, "to_output")) {}

    void precondition(Buffer& r) override {
        space_.to_fields(r, box_, 0);
        pipeline_.forward(box_, box_spectrum_);
        precondition_spectrum(box_spectrum_);
        pipeline_.inverse(box_spectrum_, box_);
        space_.to_state(box_, r);
        remove_means(r);
    }

    void remove_means(Buffer& state) override {
        std::vector<bool> conserved;
        for (const FieldModel& field : model_.host().fields) conserved.push_back(field.is_conserved());
        domain_.remove_means(state, conserved);
    }

private:
    void run(Task task, const Buffer& input, Buffer& output) override {
        domain_.gradient(input, flux_);
        domain_.convergence(flux_, potential_);
        to_potential_
            .bind(int{task}, input, potential_, kept_, mobility_, mobility_change_, model_.parameters(),
                  coefficients_.terms)
            .run_items(domain_.points());
        if (task < apply_task) total_mobility();
        domain_.gradient(potential_, flux_);
        to_flux_
            .bind(int{task}, flux_, kept_gradient_, domain_.points_of_face(), mobility_, mobility_change_,
                  coefficients_.draw, coefficients_.terms)
            .run_items(std::max<std::size_t>(1, domain_.faces()));
        domain_.convergence(flux_, output);
        to_output_
            .bind(int{task}, output, input, potential_, kept_potential_, mobility_, mobility_change_,
                  coefficients_.draw, coefficients_.terms)
            .run_items(domain_.points());
    }

    MaskedDomain& domain_;
    Buffer potential_;
    Buffer flux_;
    Buffer kept_potential_;
    Buffer kept_gradient_;
    Buffer box_;
    Buffer box_spectrum_;
    cl::Program program_;
    Kernel to_potential_;
    Kernel to_flux_;
    Kernel to_output_;
};

}  // namespace

std::unique_ptr<RightHandSide> make_masked_rhs(Space& space, const DeviceModel& model,
                                               RightHandSide::Scheme scheme) {
    return std::make_unique<MaskedRhs>(space, model, scheme);
}

}  // namespace spinodal

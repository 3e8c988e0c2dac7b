#include "engine/solver/right_hand_side.hpp"

namespace spinodal {

RightHandSide::RightHandSide(Space& space, const DeviceModel& model, Scheme scheme)
    : space_(space),
      pipeline_(space.pipeline()),
      model_(model),
      implicit_(scheme == Scheme::implicit),
      varies_(model.host().has_varying_mobility()),
      kept_(room_for(space.points(), implicit_)),
      mobility_(room_for(space.points(), varies_)),
      mobility_change_(room_for(space.points(), varies_ && implicit_)),
      mobility_totals_(room_for(Reduction::result_size, true)),
      program_(pipeline_.build("kernels/solver/rhs_totals.cl", generated())),
      total_mobility_(pipeline_, program_, "total_mobility", space.points()),
      precondition_(pipeline_.kernel(program_, "precondition")) {}

void RightHandSide::evaluate(Buffer& state, Coefficients coefficients, Buffer& change) {
    coefficients_ = std::move(coefficients);
    run(implicit_ ? linearise_task : evaluate_task, state, change);
}

void RightHandSide::apply(const Buffer& x, Buffer& product) {
    run(implicit_ ? apply_task : damp_task, x, product);
}

Generated RightHandSide::generated() const {
    return space_.macros() + model_source(model_.host());
}

Buffer RightHandSide::room_for(std::size_t count, bool needed) const {
    return pipeline_.make_buffer(needed ? count * pipeline_.fields() : 0);
}

void RightHandSide::total_mobility() {
    for (int field = 0; field < model_.host().field_count(); ++field) {
        if (model_.host().fields[field].varying_mobility)
            total_mobility_.into(mobility_totals_, field, mobility_, field);
    }
}

void RightHandSide::precondition_spectrum(Buffer& spectrum) {
    const Grid& grid = space_.grid();
    // Where this division is the whole of a semi-implicit step, only the largest mobility is stable.
    const int largest = !implicit_ && !space_.is_masked() ? 1 : 0;
    precondition_
        .bind(spectrum, mobility_totals_, largest,
              Real4{grid.spacing(0), grid.spacing(1), grid.spacing(2), 1}, grid.units(), coefficients_.terms)
        .run_items(pipeline_.modes());
}

bool needs_rhs(const Space& space, const Model& model) {
    return space.is_masked() || model.has_varying_mobility();
}

std::unique_ptr<RightHandSide> make_rhs(Space& space, const DeviceModel& model,
                                        RightHandSide::Scheme scheme) {
    return (space.is_masked() ? make_masked_rhs : make_spectral_rhs)(space, model, scheme);
}

}  // namespace spinodal

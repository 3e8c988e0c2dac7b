#include "engine/solver/problem/derived_fields.hpp"

#include "engine/compiler/schedule/targets.hpp"

namespace spinodal {
DerivedFields::DerivedFields(Space& space, const DeviceModel& model)
    : shown_(make_schedule(space, model, &FieldEquation::shown)),
      settled_(make_schedule(space, model, &FieldEquation::settled)),
      whole_(shown_.is_empty() && settled_.is_empty() ? space.make_state(0) : space.make_state()) {}

const Buffer& DerivedFields::completed(const Buffer& state) {
    if (exist()) shown_.evaluate(state, whole_);
    return latest(state);
}

void DerivedFields::settle(Buffer& state) {
    if (settled_.is_empty()) return;
    settled_.evaluate(state, whole_);
    state.copy_from(whole_);
}

}  // namespace spinodal

#include "engine/device/fft/transform.hpp"

namespace spinodal {
namespace {

Side side_of(const Transform& transform, bool real, const std::optional<Placement>& placement) {
    const auto [x, y, z] = transform.size;
    const std::size_t modes = transform.type == Transform::Type::c2c ? x : x / 2 + 1;
    Side side = real ? Side::packed({x, y, z, transform.batch}, 1, transform.in_place ? 2 * modes : x)
                     : Side::packed({modes, y, z, transform.batch}, 2, modes);
    side.placement = placement.value_or(side.placement);
    return side;
}

/// Each axis must step over all those with shorter strides.
bool is_nested(const Side& side) {
    std::array order{0, 1, 2, 3};
    std::ranges::sort(order, {}, [&](int axis) { return side.placement.at(axis); });
    std::size_t spanned = 1;
    for (const int axis : order) {
        if (side.extent.at(axis) > 1 && side.placement.at(axis) < spanned) return false;
        spanned += (side.extent.at(axis) - 1) * side.placement.at(axis);
    }
    return true;
}

}  // namespace

Side Side::packed(const std::array<std::size_t, 4>& extent, std::size_t width, std::size_t row) {
    return {extent, width, {1, row, row * extent[1], row * extent[1] * extent[2]}};
}

std::size_t Side::reach() const {
    std::size_t last = 0;
    for (int axis = 0; axis < 4; ++axis) last += (extent.at(axis) - 1) * placement.at(axis);
    return (last + 1) * width;
}

bool Side::coincides_with(const Side& other) const {
    for (int axis = 0; axis < 4; ++axis) {
        if (extent.at(axis) > 1 && placement.at(axis) != other.placement.at(axis)) return false;
    }
    return extent == other.extent && width == other.width;
}

Side Transform::input() const {
    return side_of(*this, type == Type::r2c, input_placement);
}

Side Transform::output() const {
    return side_of(*this, type == Type::c2r, output_placement);
}

void Transform::require_valid() const {
    // In floating point, since these are what would overflow.
    constexpr double most = 0x1p52;
    double points = static_cast<double>(batch);
    for (const std::size_t count : size) points *= static_cast<double>(count);
    if (points == 0 || points > most)
        throw PlanError(PlanError::Cause::invalid_size,
                        "A transform needs from 1 to 2^52 points, its batch included.");
    for (const Side& side : {input(), output()}) {
        for (int axis = 0; axis < 4; ++axis) {
            if (static_cast<double>(side.extent.at(axis) - 1) * static_cast<double>(side.placement.at(axis)) >
                4 * most)
                throw PlanError(PlanError::Cause::invalid_placement,
                                "A stride of the transform reaches beyond any memory.");
        }
    }
    if (!is_nested(output()))
        throw PlanError(PlanError::Cause::invalid_placement,
                        "The output's strides make its rows or arrays overlap.");
}

}  // namespace spinodal

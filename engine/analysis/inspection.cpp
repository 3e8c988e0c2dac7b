#include "engine/analysis/inspection.hpp"

#include <cmath>

#include "engine/analysis/lengths.hpp"
#include "engine/analysis/meter.hpp"
#include "engine/device/fft/backends.hpp"
#include "engine/model/reading/compilation.hpp"

namespace spinodal {

Inspection inspect(const std::shared_ptr<Context>& context, const FieldValues& field) {
    std::vector<bool> inside;
    for (const double value : field.values) {
        if (std::isinf(value))
            throw InputError("The field holds an infinite value. Only NaN may stand for a hole.");
        inside.push_back(!std::isnan(value));
    }
    const auto points = static_cast<std::size_t>(std::ranges::count(inside, true));
    if (points == 0) throw InputError("The field holds nothing but NaN.");
    if (points == inside.size()) inside.clear();

    Scenario bare;
    for (int axis = 0; axis < field.grid.axes; ++axis) {
        bare.size.push_back(static_cast<std::int64_t>(field.grid.size.at(axis)));
        bare.length.push_back(field.grid.length.at(axis));
        bare.origin.push_back(0);
    }
    if (!inside.empty()) bare.mask = {"1"};
    bare.name_order(inside.empty() ? 0 : 2);
    bare.fields = {{.name = "u", .rate = "0", .initial = {"0"}}};
    const auto pipeline = make_pipeline(
        context, {field.grid, context->device().has_double ? Precision::fp64 : Precision::fp32});
    const bool is_whole_box = inside.empty();
    Space space(*pipeline, is_whole_box, {std::move(inside)});
    const DeviceModel model{equations_of(bare)};
    Buffer values = pipeline->make_field();
    Buffer state = space.make_state();
    values.write(field.values);
    space.to_state(values, state);
    Meter meter(space, model, {});
    Measurement measured = meter.measure(state, values);
    meter.survey(state, measured);

    Inspection found{measured.sample.fields.front(), 0, measured.structures.front(), {}};
    for (const double value : field.values) {
        if (!std::isnan(value)) found.variance += std::pow(value - found.figures.mean, 2);
    }
    found.variance /= static_cast<double>(points);
    if (found.figures.length) {
        found.figures.correlation_length =
            correlation_length(measured.rings.front(), *found.figures.length, field.grid);
        found.peak_k =
            found.structure.k[std::ranges::max_element(found.structure.s) - found.structure.s.begin()];
    }
    return found;
}

}  // namespace spinodal

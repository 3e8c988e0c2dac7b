#include "engine/analysis/inspection.hpp"

#include <cmath>

#include "engine/analysis/lengths.hpp"
#include "engine/analysis/meter.hpp"
#include "engine/device/fft/backends.hpp"
#include "engine/model/reading/compilation.hpp"

namespace spinodal {

Inspection inspect(const DeviceField& field) {
    const Grid& grid = field.grid();
    const Distribution::Tally all = field.tally({-INFINITY, INFINITY});
    if (all.has_infinity)
        throw InputError("The field holds an infinite value. Only NaN may stand for a hole.");
    const double points = all.counts[0];
    if (points == 0) throw InputError("The field holds nothing but NaN.");
    Outline::Flags inside;
    if (points < static_cast<double>(grid.cells())) {
        for (const double value : field.read()) inside.push_back(std::isnan(value) ? 0 : 1);
    }

    Scenario bare;
    for (int axis = 0; axis < grid.axes; ++axis) {
        bare.size.push_back(static_cast<std::int64_t>(grid.size.at(axis)));
        bare.length.push_back(grid.length.at(axis));
        bare.origin.push_back(0);
    }
    if (!inside.empty()) bare.mask = {"1"};
    bare.name_order(inside.empty() ? 0 : 2);
    bare.fields = {{.name = "u", .rate = "0", .initial = {"0"}}};
    const auto pipeline = make_pipeline(field.context(), {grid, field.precision()});
    const bool is_whole_box = inside.empty();
    Space space(*pipeline, is_whole_box, {std::move(inside)});
    const DeviceModel model{equations_of(bare)};
    Buffer values = pipeline->make_field();
    Buffer state = space.make_state();
    pipeline->queue().finish();
    field.copy_to(values);
    space.to_state(values, state);
    Meter meter(space, model, {});
    Measurement measured = meter.measure(state, values);
    meter.survey(state, measured);

    Inspection found{measured.sample.fields.front(), 0, measured.structures.front(), {}};
    found.variance = field.squares_about(found.figures.mean) / points;
    if (found.figures.length) {
        found.figures.correlation_length =
            correlation_length(measured.rings.front(), *found.figures.length, grid);
        found.peak_k =
            found.structure.k[std::ranges::max_element(found.structure.s) - found.structure.s.begin()];
    }
    return found;
}

}  // namespace spinodal

#include "engine/solver/problem/device_model.hpp"

#include <cmath>

#include "engine/compiler/schedule/diagonal_form.hpp"

namespace spinodal {

DeviceModel::DeviceModel(EquationSystem system)
    : system_(std::move(system)), diagonal_(diagonal_code(system_)) {
    const Grid& grid = system_.graph.grid();
    set_volumes(grid.volume() / static_cast<double>(grid.cells()), grid.volume());
    set_shifts();
}

const DiagonalCode* DeviceModel::diagonal(Stepping stepping) const {
    return diagonal_ && (diagonal_->is_symmetric || stepping == Stepping::semi_implicit) ? &*diagonal_
                                                                                         : nullptr;
}

std::vector<double> DeviceModel::symbols(const StepControls& controls, Precision precision) const {
    const OperatorGraph& graph = system_.graph;
    const auto [cell_volume, volume] = volumes_;
    std::vector<double> symbols = graph.values;
    symbols[graph.controls.step] = controls.step;
    symbols[graph.controls.volume] = volume;
    symbols[graph.controls.approach] = controls.approach;
    symbols[graph.controls.penalty] = 50;
    symbols[graph.controls.per_volume] = 1 / cell_volume;
    symbols[graph.controls.noise_scale] =
        controls.noise_step > 0 ? 1 / std::sqrt(cell_volume * controls.noise_step) : 0;
    for (std::size_t i = 0; i < controls.damping.size(); ++i)
        symbols[graph.controls.damping[i]] = controls.damping[i];
    for (std::size_t i = 0; i < controls.curvatures.size(); ++i)
        symbols[graph.controls.curvature[i]] = controls.curvatures[i];
    if (const Logarithms& logarithms = system_.logarithms; logarithms.floor >= 0) {
        symbols[logarithms.floor] = std::max(controls.log_floor, least_log_floor(precision));
        symbols[logarithms.slack] = log_slack(precision);
        for (std::size_t i = 0; i < extents_.size(); ++i) symbols[logarithms.extents[i]] = extents_[i];
    }
    return symbols;
}

void DeviceModel::update(EquationSystem system) {
    system_ = std::move(system);
    set_shifts();
}

bool DeviceModel::set_extents(std::span<const FieldRange> fields) {
    if (system_.logarithms.floor < 0) return false;
    std::vector<double> extents;
    for (const FieldRange& field : fields) {
        // As a power of two, it seldom changes.
        const double extent = std::max(-field.min, field.max);
        extents.push_back(std::isnormal(extent) ? std::exp2(std::ceil(std::log2(extent))) : 1);
    }
    return std::exchange(extents_, extents) != extents;
}

void DeviceModel::set_time(double time) {
    if (!system_.needs_time()) return;
    system_.set_time(time);
    set_shifts();
}

void DeviceModel::set_shifts() {
    if (!diagonal_) return;
    OperatorGraph& graph = system_.graph;
    for (const auto& [field, symbol] : diagonal_->unshifted)
        graph.values[graph.controls.shift[field]] = needed_shift(symbol, graph, graph.values);
}

const Uniforms& DeviceUniforms::update(const StepControls& controls) {
    std::vector<double> values = model_.values(table_, controls, pipeline_.precision());
    if (values.size() > Uniforms::most_by_value && values != latest_.values) {
        if (!buffer_) buffer_ = std::make_unique<Buffer>(pipeline_.make_buffer(values.size()));
        buffer_->write(values);
    }
    return latest_ = {std::move(values), buffer_.get()};
}

PassSource diagonal_pass(const DiagonalCode& code, Stepping stepping, std::size_t fields,
                         const Generated& places) {
    const bool is_implicit = stepping == Stepping::implicit;
    return {is_implicit ? PassKind::self_controlled : PassKind::loops,
            {fields, fields},
            is_implicit ? "kernels/solver/newton.cl" : "kernels/solver/semi_implicit.cl",
            code.waves.source + places,
            code.local.source};
}

Int4 noise_draw(std::int64_t seed, std::int64_t step, std::int64_t part) {
    step += part % (1 << 22) << 40;
    return {static_cast<int>(seed), static_cast<int>(seed >> 32), static_cast<int>(step),
            static_cast<int>(step >> 32)};
}

}  // namespace spinodal

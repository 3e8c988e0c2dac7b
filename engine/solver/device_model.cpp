#include "engine/solver/device_model.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <functional>

namespace spinodal {
namespace {

/// Prints formulas as functions of u, a direction x, and the parameters.
class Printer {
public:
    explicit Printer(const Model& model) : model_(model) {
        for (int i = 0; i < model.field_count(); ++i) symbols_.push_back(fmt::format("u[{}]", i));
        for (std::size_t i = 0; i < model.parameters.size(); ++i)
            symbols_.push_back(fmt::format("parameters[{}]", i));
        first_direction_ = static_cast<int>(symbols_.size());
        for (int i = 0; i < model.field_count(); ++i) symbols_.push_back(fmt::format("x[{}]", i));
    }

    Formula along_x(const Formula& formula) const {
        return formula.change(model_.field_count(), first_direction_);
    }

    std::string function(const char* name, const Formula& formula) const {
        return fmt::format("INLINE real {}(const real* u, global const real* parameters) {{\n{}}}\n", name,
                           formula.opencl(symbols_));
    }

    std::string per_field(const char* name, bool takes_x,
                          const std::function<Formula(const FieldModel&)>& formula) const {
        std::string text =
            fmt::format("INLINE real {}(int field, const real* u, {}global const real* parameters) {{\n",
                        name, takes_x ? "const real* x, " : "");
        for (int i = 0; i < model_.field_count(); ++i)
            text += fmt::format("if (field == {}) {{\n{}}}\n", i, formula(model_.fields[i]).opencl(symbols_));
        return text + "return 0;\n}\n";
    }

private:
    const Model& model_;
    std::vector<std::string> symbols_;
    int first_direction_ = 0;
};

}  // namespace

DeviceModel::DeviceModel(const Pipeline& pipeline, Model model)
    : model_(std::move(model)),
      volume_(pipeline.grid().volume()),
      parameters_(pipeline.make_buffer(model_.parameters.size())) {
    parameters_.write(model_.parameters);
}

std::vector<double> DeviceModel::terms(double h, std::span<const double> damping,
                                       std::span<const double> curvatures) const {
    const auto& [c11, c12, c44] = model_.stiffness;
    std::vector<double> terms;
    for (std::size_t i = 0; i < model_.fields.size(); ++i) {
        const FieldModel& field = model_.fields[i];
        terms.insert(terms.end(), {h * field.mobility.value, field.order.value, field.kappa.value,
                                   damping.empty() ? 0 : damping[i], field.long_range.value,
                                   field.misfit.value * field.misfit.value * c11.value,
                                   2 * field.kT.value / volume_, curvatures.empty() ? 0 : curvatures[i]});
    }
    terms.insert(terms.end(), {c12.value / c11.value, c44.value / c11.value});
    return terms;
}

void DeviceModel::update(Model model) {
    model_ = std::move(model);
    parameters_.write(model_.parameters);
}

void DeviceModel::set_time(double time) {
    if (!model_.is_driven()) return;
    const std::vector<double> before = model_.parameters;
    model_.set_time(time);
    for (std::size_t i = 0; i < before.size(); ++i) {
        if (model_.parameters[i] != before[i]) parameters_.fill(model_.parameters[i], i, 1);
    }
}

Generated terms_macros(const Model& model) {
    const auto present = [&](Coefficient FieldModel::*term) -> std::size_t {
        return std::ranges::any_of(model.fields,
                                   [&](const FieldModel& field) { return !(field.*term).is_absent(); })
                   ? 1
                   : 0;
    };
    const bool fractional = std::ranges::any_of(model.fields, [](const FieldModel& field) {
        return !field.order.formula.is_constant() || (field.order.value != 0 && field.order.value != 1);
    });
    return macros({{"FRACTIONAL", fractional ? 1 : 0},
                   {"LONG_RANGE", present(&FieldModel::long_range)},
                   {"ELASTIC", present(&FieldModel::misfit)}});
}

Generated model_source(const Model& model) {
    std::size_t varying = 0;
    for (int i = 0; i < model.field_count(); ++i)
        varying |= (model.fields[i].varying_mobility ? 1U : 0U) << i;
    const Printer print(model);
    const auto mobility = [](const FieldModel& field) { return field.varying_mobility.value_or(Formula()); };
    const std::string formulas =
        print.function("bulk_energy", model.f) +
        print.function("least_log_argument", model.least_log_argument.value_or(Formula())) +
        print.per_field("bulk_derivative", false, &FieldModel::derivative) +
        print.per_field("bulk_curvature", false, &FieldModel::curvature) +
        print.per_field("change_of_derivative", true,
                        [&](const FieldModel& field) { return print.along_x(field.derivative); }) +
        print.per_field("mobility_of", false, mobility) +
        print.per_field("change_of_mobility", true,
                        [&](const FieldModel& field) { return print.along_x(mobility(field)); });
    return terms_macros(model) + macros({{"NOISY", model.is_noisy() ? 1 : 0}, {"VARYING", varying}}) +
           Generated{.files = {{"generated/formulas.cl", formulas}}};
}

Int4 noise_draw(std::int64_t seed, std::int64_t step) {
    return {static_cast<int>(seed), static_cast<int>(seed >> 32), static_cast<int>(step),
            static_cast<int>(step >> 32)};
}

}  // namespace spinodal

#include "engine/scenario/combinations.hpp"

#include <fmt/format.h>

namespace spinodal {
namespace {

void refuse_if(bool clash, const std::string& key, const std::string& what, const std::string& other,
               const std::string& cure) {
    if (clash)
        throw KeyError(key, fmt::format("{} is not supported together with {}. {}", what, other, cure));
}

bool is_fractional(const FieldModel& field) {
    return field.order.value != 0 && field.order.value != 1;
}

void check_noise(const Scenario& scenario, const FieldModel& field) {
    const std::string& key = field.kT.key;
    refuse_if(scenario.tolerance.has_value(), key, "thermal noise", "time.tolerance",
              "Noise needs fixed steps, so remove the tolerance");
    refuse_if(scenario.scheme != "auto" && scenario.scheme != "semi-implicit", key, "thermal noise",
              fmt::format("time.scheme = \"{}\"", scenario.scheme), "Choose \"auto\" or \"semi-implicit\"");
    refuse_if(field.varying_mobility && (scenario.mask.is_set() || !field.is_conserved()), key,
              "thermal noise",
              fmt::format("a {} that depends on the fields and {}", field.mobility.key,
                          field.is_conserved() ? "grid.mask" : "order 0"),
              "Make the mobility constant");
}

/// These terms are defined by the modes of the whole box.
void check_masked(const FieldModel& field) {
    const std::string cure = "Remove one of them";
    refuse_if(is_fractional(field), field.order.key, "a fractional order", "grid.mask", "Choose 0 or 1");
    refuse_if(!field.long_range.is_absent(), field.long_range.key, "the long-range term", "grid.mask", cure);
    refuse_if(!field.misfit.is_absent(), field.misfit.key, "a misfit", "grid.mask", cure);
}

}  // namespace

void refuse_unsupported(const Scenario& scenario, const Model& model) {
    const std::string unchanging = "Use numbers, and parameters that do not follow t";
    refuse_if(scenario.tolerance && scenario.scheme == "semi-implicit", "time.tolerance", "a tolerance",
              "the semi-implicit scheme, which takes fixed steps only",
              "Remove it, or choose another time.scheme");
    refuse_if(scenario.mask.is_set() && scenario.dealias != "none", "fft.dealias", "dealiasing", "grid.mask",
              "Choose \"none\"");
    refuse_if(model.mask && model.follows_time(*model.mask, Model::coordinates), "grid.mask", "a mask",
              "a dependence on the time", unchanging);

    const FieldModel* strained = nullptr;
    for (const FieldModel& field : model.fields) {
        refuse_if(model.follows_time(field.order.formula, model.field_count()), field.order.key, "an order",
                  "a dependence on the time", unchanging);
        refuse_if(field.varying_mobility && is_fractional(field), field.mobility.key,
                  "a mobility that depends on the fields", "a fractional " + field.order.key,
                  "Choose order 0 or 1");
        if (model.has_noise(field)) check_noise(scenario, field);
        if (scenario.mask.is_set()) check_masked(field);
        if (field.misfit.is_absent()) continue;
        if (strained != nullptr)
            refuse_if(true, field.misfit.key, "a second misfit", strained->misfit.key,
                      "Give one field the misfit");
        strained = &field;
    }
}

}  // namespace spinodal

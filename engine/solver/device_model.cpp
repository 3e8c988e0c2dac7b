#include "engine/solver/device_model.hpp"

#include <fmt/core.h>

namespace spinodal {

DeviceModel::DeviceModel(const Pipeline& pipeline, Model model)
    : parameters_(pipeline.make_buffer(model.parameters.size())) {
    update(std::move(model));
}

std::string DeviceModel::source() const {
    std::vector<std::string> symbols{"u"};
    for (std::size_t i = 0; i < model_.parameters.size(); ++i)
        symbols.push_back(fmt::format("parameters[{}]", i));
    const auto function = [&](const char* name, const Formula& formula) {
        return fmt::format("INLINE real {}(real u, global const real* parameters) {{\n{}}}\n", name,
                           formula.opencl(symbols));
    };
    return function("bulk_energy", model_.f) + function("bulk_slope", model_.df) +
           function("bulk_curvature", model_.d2f);
}

void DeviceModel::update(Model model) {
    model_ = std::move(model);
    parameters_.write(model_.parameters);
}

}  // namespace spinodal

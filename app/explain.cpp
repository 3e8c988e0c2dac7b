#include <fmt/format.h>

#include "app/inputs.hpp"
#include "engine/run/study/explanation.hpp"

namespace spinodal {

void explain_command(const Options& options) {
    const Scenario scenario = Start(options).scenario;
    fmt::print("{}{}", explanation(scenario), options.kernels ? assembled_kernels(scenario) : "");
}

}  // namespace spinodal

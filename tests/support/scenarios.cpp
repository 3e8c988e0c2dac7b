#include "tests/support/scenarios.hpp"

#include "engine/scenario/reader.hpp"

namespace spinodal {

Scenario double_well(const Overrides& overrides) {
    return read_scenario(double_well_text, "test.toml", overrides);
}

std::string complaint(const std::function<void()>& action) {
    try {
        action();
    } catch (const InputError& error) {
        return error.what();
    }
    return {};
}

}  // namespace spinodal

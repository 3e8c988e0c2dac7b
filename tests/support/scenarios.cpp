#include "tests/support/scenarios.hpp"

#include <cstdlib>

#include "engine/model/reading/reader.hpp"

namespace spinodal {
namespace {

/// Tuning costs seconds of compiling for each grid, so only its own tests ask for it. Commands inherit this.
[[maybe_unused]] const int untuned = setenv("SPINODAL_TUNING_SECONDS", "0", 0);

}  // namespace

Scenario double_well(const Overrides& overrides) {
    return read_scenario(double_well_text, "test.toml", overrides);
}

Scenario typed(const Overrides& keys) {
    return read_scenario("", "typed.toml", keys);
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

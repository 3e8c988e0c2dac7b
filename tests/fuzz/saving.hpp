#pragma once

#include "engine/model/reading/reader.hpp"
#include "engine/model/scenario/writer.hpp"
#include "tests/fuzz/target.hpp"

namespace spinodal {

inline void expect_to_survive_saving(const Scenario& scenario) {
    const std::string saved = write_scenario(scenario);
    try {
        expect(read_scenario(saved, "saved") == scenario, "this is the scenario that was saved:\n" + saved);
    } catch (const InputError& error) {
        expect(false, saved + " can be read: " + error.what());
    }
}

}  // namespace spinodal

#include "tests/fuzz/saving.hpp"

void spinodal::fuzz(const std::string& input) {
    if (input.find("file") != std::string::npos) return;  // It could name any file of this machine.
    expect_to_survive_saving(read_scenario(input, "fuzzed"));
}

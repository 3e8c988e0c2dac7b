#pragma once

#include <cstdint>
#include <stdexcept>
#include <string>

#include "engine/support/error.hpp"

namespace spinodal {

/// Each target defines this. It may refuse its input with an InputError, and all else is a fault.
void fuzz(const std::string& input);

inline void expect(bool holds, const std::string& claim) {
    if (!holds) throw std::logic_error("Not so: " + claim);
}

}  // namespace spinodal

// NOLINTNEXTLINE(readability-identifier-naming, misc-definitions-in-headers): libFuzzer's entry, once to a
// program.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    try {
        spinodal::fuzz({data, data + size});
    } catch (const spinodal::InputError& error) {
        spinodal::expect(*error.what() != '\0', "an error has a message");
    }
    return 0;
}

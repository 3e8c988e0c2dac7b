#pragma once

#include <span>
#include <string_view>

namespace spinodal {

/// One function of the language, as completion and the manual show it.
struct GlossaryEntry {
    std::string_view call;
    std::string_view meaning;

    std::string_view name() const { return call.substr(0, call.find('(')); }
};

std::span<const GlossaryEntry> glossary();

}  // namespace spinodal

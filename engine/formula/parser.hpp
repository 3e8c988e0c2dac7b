#pragma once

#include <map>
#include <string_view>

#include "engine/formula/formula.hpp"

namespace spinodal {

/// What a formula may mention. Name i is symbol i; where names repeat, the last one counts.
struct Vocabulary {
    std::vector<std::string> names;
    /// Allows noise(). Each call becomes a symbol of its own, numbered on from the names.
    bool noise = false;
    /// Named formulas, which stand in for their names and may use each other.
    std::map<std::string, std::string> definitions = {};
};

/// Throws an InputError that gives the column and the cure.
Formula parse_formula(std::string_view text, const Vocabulary& vocabulary);

/// Whether the name stands in the text as a whole word.
bool mentions(std::string_view text, std::string_view name);

/// Whether a formula can refer to something by this name.
bool is_formula_name(std::string_view name);

}  // namespace spinodal

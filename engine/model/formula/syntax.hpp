#pragma once

#include <optional>
#include <string>
#include <vector>

namespace spinodal {

/// A piece of a formula's text. Places count bytes.
struct Token {
    enum class Kind { number, name, function, sign };

    Kind kind = Kind::sign;
    std::string text;
    std::size_t start = 0;
};

/// Of any text, so of one that is half typed too.
std::vector<Token> tokens_of(std::string_view text);

/// A formula as it was written. The Parser turns it into a graph, and the window typesets it.
///
///     formula = sum [ ("<" | "<=" | ">" | ">=" | "==" | "!=") sum ]
///     sum     = product { ("+" | "-") product }
///     product = signed { ("*" | "/") signed }
///     signed  = ("+" | "-") signed | part [ ("^" | "**") signed ]
///     part    = atom { "." name }
///     atom    = number | name | name "(" [ formula { "," formula } ] ")" | "(" formula ")"
///             | name "[" formula { "," formula } "]"
struct Syntax {
    enum class Kind { number, name, call, index, brackets, prefix, chain, power, component };

    Kind kind = Kind::number;
    std::string text = {};  ///< The number, the name, the sign or the component.
    std::vector<Syntax> parts = {};
    std::vector<std::string> signs = {};  ///< Between the parts of a chain, which all bind equally.
    /// The places of its first token, and of the one after its last.
    std::size_t start = 0;
    std::size_t end = 0;

    /// Wherever the two stand.
    bool operator==(const Syntax& other) const {
        return kind == other.kind && text == other.text && parts == other.parts && signs == other.signs;
    }
};

inline constexpr int deepest_nesting = 200;

/// Throws an InputError with the column and the cure.
Syntax read_syntax(std::string_view text);

/// Nothing where it is no formula. It also takes an equation, with one =.
std::optional<Syntax> syntax_of(std::string_view text);

/// Throws an InputError that names the column of that place.
[[noreturn]] void fail_in_formula(std::string_view text, std::size_t place, const std::string& problem);

/// Fails where a comma stands between two digits at that place.
void refuse_decimal_comma(std::string_view text, std::size_t place);

/// The length of the name that `text` starts with. Letters beyond ASCII count, so κ and ε are names.
std::size_t name_length(std::string_view text);

}  // namespace spinodal

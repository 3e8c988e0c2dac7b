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

/// A formula as it was written, for the eye. The Parser builds no such tree, since it simplifies as it reads.
struct Syntax {
    enum class Kind { number, name, call, brackets, prefix, chain, power, component };

    Kind kind = Kind::number;
    std::string text = {};  ///< The number, the name, the function, the sign or the component.
    std::vector<Syntax> parts = {};
    std::vector<std::string> signs = {};  ///< Between the parts of a chain, which all bind equally.

    bool operator==(const Syntax&) const = default;
};

/// Nothing where it is no formula. It also takes an equation, with one =.
std::optional<Syntax> syntax_of(std::string_view text);

/// What the Parser's message says about the place and the cause.
struct Blame {
    std::optional<int> column;  ///< In characters, from 1.
    std::string unknown_name;
};

Blame blame_of(const std::string& problem);

}  // namespace spinodal

#include "engine/model/formula/syntax.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "engine/support/error.hpp"
#include "engine/support/text/pattern.hpp"

namespace spinodal {
namespace {

/// Signs that arrive with formulas pasted from papers, and what to type for them.
constexpr std::array<std::pair<std::string_view, std::string_view>, 9> typeset_signs{{{"−", "-"},
                                                                                      {"–", "-"},
                                                                                      {"×", "*"},
                                                                                      {"·", "*"},
                                                                                      {"⋅", "*"},
                                                                                      {"²", "^2"},
                                                                                      {"³", "^3"},
                                                                                      {"⁴", "^4"},
                                                                                      {"\u00a0", " "}}};

bool is_digit(char c) {
    return c >= '0' && c <= '9';
}

class SyntaxReader {
    using Kind = Syntax::Kind;

public:
    enum Level { equation, comparison, sum, product };

    explicit SyntaxReader(std::string_view text) : text_(text), tokens_(tokens_of(text)) {
        tokens_.push_back({Token::Kind::sign, "", text.size()});
    }

    Syntax whole(Level level) {
        Syntax all = chain(level);
        if (!next().text.empty()) unexpected("an operator such as * or +");
        return all;
    }

private:
    Syntax chain(int level) {
        static const std::vector<std::vector<std::string>> signs{
            {"="}, {"<", "<=", ">", ">=", "==", "!="}, {"+", "-"}, {"*", "/"}};
        if (level > product) return signed_power();
        Syntax all = around(Kind::chain, chain(level + 1));
        while (std::ranges::count(signs[level], next().text) > 0 && (level >= sum || all.signs.empty())) {
            all.signs.push_back(tokens_[at_++].text);
            all.parts.push_back(chain(level + 1));
        }
        return all.signs.empty() ? std::move(all.parts[0]) : ended(std::move(all));
    }

    Syntax signed_power() {
        if (++depth_ > deepest_nesting) fail(fmt::format("nested more than {} deep", deepest_nesting));
        Syntax result{.kind = Kind::prefix, .text = next().text, .start = next().start};
        if (take("-") || take("+")) {
            result.parts.push_back(signed_power());
        } else {
            result = part();
            if (take("^") || take("**")) {
                result = around(Kind::power, std::move(result));
                result.parts.push_back(signed_power());
            }
        }
        --depth_;
        return ended(std::move(result));
    }

    /// Only a name with a dot in it can have a second.
    Syntax part() {
        Syntax result = ended(atom());
        for (int dots = 0; dots < 2 && next().text == "." && tokens_[at_ + 1].kind == Token::Kind::name;
             ++dots) {
            result = around(Kind::component, std::move(result));
            result.text = tokens_[at_ + 1].text;
            at_ += 2;
            result = ended(std::move(result));
        }
        return result;
    }

    Syntax atom() {
        const Token& first = next();
        if (first.kind == Token::Kind::sign && first.text != "(") unexpected("a number, a name or (");
        ++at_;
        if (first.kind == Token::Kind::name && take("[")) return indexed(first);
        if (first.kind == Token::Kind::name || first.kind == Token::Kind::number)
            return {.kind = first.kind == Token::Kind::name ? Kind::name : Kind::number,
                    .text = first.text,
                    .start = first.start};
        const bool is_call = first.kind == Token::Kind::function && take("(");
        Syntax result{.kind = is_call ? Kind::call : Kind::brackets,
                      .text = is_call ? first.text : "",
                      .start = first.start};
        if (is_call && take(")")) return result;
        do result.parts.push_back(chain(comparison));
        while (is_call && take(","));
        if (!take(")")) unexpected("a closing )");
        return result;
    }

    Syntax indexed(const Token& name) {
        Syntax result{.kind = Kind::index, .text = name.text, .start = name.start};
        do result.parts.push_back(chain(comparison));
        while (take(","));
        if (!take("]")) unexpected("a closing ]");
        return result;
    }

    static Syntax around(Kind kind, Syntax first) {
        Syntax outer{.kind = kind, .start = first.start};
        outer.parts.push_back(std::move(first));
        return outer;
    }

    Syntax ended(Syntax syntax) const {
        syntax.end = next().start;
        return syntax;
    }

    /// At the end, it has no text.
    const Token& next() const { return tokens_[at_]; }

    bool take(const char* sign) {
        const bool is_next = next().text == sign;
        at_ += is_next ? 1 : 0;
        return is_next;
    }

    [[noreturn]] void unexpected(const std::string& wanted) const {
        if (next().text.empty()) fail(fmt::format("expected {}, but the formula ends", wanted));
        for (const auto& [sign, plain] : typeset_signs) {
            if (next().text == sign)
                fail(fmt::format("'{}' is a typeset sign; type '{}' for it", sign, plain));
        }
        refuse_decimal_comma(text_, next().start);
        fail(fmt::format("expected {}, but found '{}'", wanted, next().text));
    }

    [[noreturn]] void fail(const std::string& problem) const {
        fail_in_formula(text_, next().start, problem);
    }

    std::string_view text_;
    std::vector<Token> tokens_;
    std::size_t at_ = 0;
    int depth_ = 0;
};

}  // namespace

std::size_t name_length(std::string_view text) {
    std::size_t length = 0;
    for (; length < text.size(); ++length) {
        const char c = text[length];
        const bool typeset = std::any_of(typeset_signs.begin(), typeset_signs.end(), [&](const auto& sign) {
            return text.substr(length).starts_with(sign.first);
        });
        const bool letter = (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '_' ||
                            (static_cast<unsigned char>(c) >= 0x80 && !typeset);
        if (!letter && !(length > 0 && is_digit(c))) break;
    }
    return length;
}

std::vector<Token> tokens_of(std::string_view text) {
    static const Pattern number_or_sign(
        R"((?s)^(?:(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?|\*\*|[<>=!]=|.[\x80-\xbf]*))");
    std::vector<Token> tokens;
    for (std::size_t at = 0; (at = text.find_first_not_of(" \t\r\n", at)) != std::string::npos;) {
        const std::string_view rest = text.substr(at);
        const std::size_t letters = name_length(rest);
        const std::string_view piece =
            letters > 0 ? rest.substr(0, letters) : number_or_sign.find(rest).at(0);
        if (piece == "(" && !tokens.empty() && tokens.back().kind == Token::Kind::name)
            tokens.back().kind = Token::Kind::function;
        tokens.push_back({letters > 0                            ? Token::Kind::name
                          : std::ranges::any_of(piece, is_digit) ? Token::Kind::number
                                                                 : Token::Kind::sign,
                          std::string(piece), at});
        at += piece.size();
    }
    return tokens;
}

Syntax read_syntax(std::string_view text) {
    return SyntaxReader(text).whole(SyntaxReader::comparison);
}

std::optional<Syntax> syntax_of(std::string_view text) {
    try {
        return SyntaxReader(text).whole(SyntaxReader::equation);
    } catch (const InputError&) {
        return std::nullopt;
    }
}

void fail_in_formula(std::string_view text, std::size_t place, const std::string& problem) {
    const auto starts_letter = [](char byte) { return (byte & 0xC0) != 0x80; };
    throw InputError(fmt::format("column {}: {}",
                                 1 + std::ranges::count_if(text.substr(0, place), starts_letter), problem));
}

void refuse_decimal_comma(std::string_view text, std::size_t place) {
    if (place > 0 && place + 1 < text.size() && text[place] == ',' && is_digit(text[place - 1]) &&
        is_digit(text[place + 1]))
        fail_in_formula(text, place, "write decimals with a point, not a comma");
}

}  // namespace spinodal

#include "engine/model/editing/syntax.hpp"

#include <algorithm>

#include "engine/support/error.hpp"
#include "engine/model/formula/parser.hpp"
#include "engine/support/text/pattern.hpp"
#include "engine/support/text/words.hpp"

namespace spinodal {
namespace {

using Kind = Syntax::Kind;

/// Follows the grammar of the Parser.
class SyntaxReader {
public:
    explicit SyntaxReader(std::string_view text) : tokens_(tokens_of(text)) {}

    std::optional<Syntax> whole() {
        Syntax all = chain(0);
        return failed_ || at_ < tokens_.size() ? std::nullopt : std::optional(std::move(all));
    }

private:
    Syntax chain(std::size_t level) {
        static const std::vector<std::vector<std::string>> levels{
            {"=", "<", "<=", ">", ">=", "==", "!="}, {"+", "-"}, {"*", "/"}};
        if (level == levels.size()) return signed_power();
        Syntax all{Kind::chain, {}, {chain(level + 1)}};
        while (!failed_ && at_ < tokens_.size() && std::ranges::count(levels[level], tokens_[at_].text) > 0) {
            all.signs.push_back(tokens_[at_++].text);
            all.parts.push_back(chain(level + 1));
        }
        return all.signs.empty() ? std::move(all.parts[0]) : std::move(all);
    }

    Syntax signed_power() {
        constexpr int deepest = 200;
        failed_ |= ++depth_ > deepest;
        Syntax result;
        if (failed_) return result;
        if (take("-") || take("+")) {
            result = {Kind::prefix, tokens_[at_ - 1].text};
            result.parts.push_back(signed_power());
        } else {
            result = atom();
            if (take(".")) result = {Kind::component, atom().text, {std::move(result)}};
            if (take("^") || take("**")) result = {Kind::power, {}, {std::move(result), signed_power()}};
        }
        --depth_;
        return result;
    }

    Syntax atom() {
        if (take("(")) return closed({Kind::brackets, {}, {chain(0)}});
        failed_ |= at_ == tokens_.size() || tokens_[at_].kind == Token::Kind::sign;
        if (failed_) return {};
        const Token& token = tokens_[at_++];
        if (token.kind != Token::Kind::function)
            return {token.kind == Token::Kind::name ? Kind::name : Kind::number, token.text};
        Syntax call{Kind::call, token.text};
        take("(");
        if (take(")")) return call;
        do call.parts.push_back(chain(0));
        while (take(","));
        return closed(std::move(call));
    }

    Syntax closed(Syntax inner) {
        failed_ |= !take(")");
        return inner;
    }

    bool take(const char* sign) {
        const bool is_next = at_ < tokens_.size() && tokens_[at_].text == sign;
        at_ += is_next ? 1 : 0;
        return is_next;
    }

    std::vector<Token> tokens_;
    std::size_t at_ = 0;
    int depth_ = 0;
    bool failed_ = false;
};

}  // namespace

std::vector<Token> tokens_of(std::string_view text) {
    static const Pattern number(R"(^(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?)");
    static const Pattern sign(R"((?s)^(?:\*\*|[<>=!]=|.[\x80-\xbf]*))");
    std::vector<Token> tokens;
    for (std::size_t at = 0; (at = text.find_first_not_of(" \t\r\n", at)) != std::string::npos;) {
        const std::string_view rest = text.substr(at);
        const std::vector<std::string_view> digits = number.find(rest);
        const std::string_view name = rest.substr(0, name_length(rest));
        const Token token = !digits.empty() ? Token{Token::Kind::number, std::string(digits[0]), at}
                            : !name.empty()
                                ? Token{Token::Kind::name, std::string(name), at}
                                : Token{Token::Kind::sign, std::string(sign.find(rest).at(0)), at};
        if (token.text == "(" && !tokens.empty() && tokens.back().kind == Token::Kind::name)
            tokens.back().kind = Token::Kind::function;
        tokens.push_back(token);
        at += token.text.size();
    }
    return tokens;
}

std::optional<Syntax> syntax_of(std::string_view text) {
    return SyntaxReader(text).whole();
}

Blame blame_of(const std::string& problem) {
    static const Pattern column(R"(^column (\d+): )");
    static const Pattern unknown(R"(column \d+: (?|unknown name '([^']+)'|(k[xyz]?) is a wavenumber only))");
    return {number_from<int>(column.group_in(problem)), std::string(unknown.group_in(problem))};
}

}  // namespace spinodal

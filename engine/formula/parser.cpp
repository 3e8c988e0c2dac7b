#include "engine/formula/parser.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <numbers>
#include <utility>

#include "engine/error.hpp"
#include "engine/formula/graph.hpp"
#include "engine/text/spelling.hpp"

namespace spinodal {
namespace {

constexpr std::size_t longest_formula = 20000;
constexpr std::size_t longest_with_definitions = 100000;
constexpr int deepest_nesting = 200;

const std::map<std::string, Op> functions{{"sqrt", Op::sqrt}, {"exp", Op::exp},   {"log", Op::log},
                                          {"ln", Op::log},    {"sin", Op::sin},   {"cos", Op::cos},
                                          {"tan", Op::tan},   {"tanh", Op::tanh}, {"abs", Op::abs},
                                          {"min", Op::min},   {"max", Op::max},   {"step", Op::step}};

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

/// The length of the name that `text` starts with. Letters beyond ASCII count, so κ and ε are names.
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

/// sum     = product { ("+" | "-") product }
/// product = signed { ("*" | "/") signed }
/// signed  = ("+" | "-") signed | atom [ ("^" | "**") signed ]
/// atom    = number | name | name "(" [ sum { "," sum } ] ")" | "(" sum ")"
class Parser {
public:
    Parser(std::string_view text, const Vocabulary& vocabulary)
        : text_(text), vocabulary_(vocabulary), next_noise_(static_cast<int>(vocabulary.names.size())) {}

    Formula parse() { return graph_.extract(whole()); }

private:
    int whole() {
        if (text_.size() > longest_formula)
            throw InputError(fmt::format("the formula is longer than {} characters", longest_formula));
        length_ += text_.size();
        if (length_ > longest_with_definitions) {
            throw InputError(fmt::format("with its definitions, the formula is longer than {} characters",
                                         longest_with_definitions));
        }
        const int result = sum();
        if (!rest().empty()) unexpected("an operator such as * or +");
        return result;
    }

    /// Reads a definition's text the first time that it is used.
    int expand(const std::string& name, std::size_t start) {
        constexpr int being_read = -1;
        const auto [entry, is_new] = expanded_.try_emplace(name, being_read);
        if (is_new) {
            const std::string_view outer_text = std::exchange(text_, vocabulary_.definitions.at(name));
            const std::size_t outer_at = std::exchange(at_, 0);
            try {
                entry->second = whole();
            } catch (const InputError& error) {
                throw InputError(fmt::format("in {}, {}", name, error.what()));
            }
            text_ = outer_text;
            at_ = outer_at;
        } else if (entry->second == being_read) {
            at_ = start;
            fail(fmt::format("'{}' is defined in terms of itself", name));
        }
        return entry->second;
    }

    int sum() {
        int left = product();
        while (true) {
            const bool plus = take("+");
            if (!plus && !take("-")) return left;
            left = apply(plus ? Op::add : Op::subtract, left, product());
        }
    }

    int product() {
        int left = signed_power();
        while (true) {
            const bool times = take("*");
            if (!times && !take("/")) return left;
            left = apply(times ? Op::multiply : Op::divide, left, signed_power());
        }
    }

    int signed_power() {
        if (++depth_ > deepest_nesting) fail(fmt::format("nested more than {} deep", deepest_nesting));
        int result = 0;
        if (take("-")) {
            result = apply(Op::negate, signed_power());
        } else if (take("+")) {
            result = signed_power();
        } else {
            result = atom();
            if (take("^") || take("**")) result = apply(Op::power, result, signed_power());
        }
        --depth_;
        return result;
    }

    int atom() {
        if (take("(")) {
            const int inner = sum();
            close_bracket();
            return inner;
        }
        if (!rest().empty() && (is_digit(rest().front()) || rest().front() == '.')) return number();
        const std::size_t start = at_;
        const std::string name(rest().substr(0, name_length(rest())));
        if (name.empty()) unexpected("a number, a name or (");
        at_ += name.size();
        return take("(") ? call(name, start) : variable(name, start);
    }

    int number() {
        double value = 0;
        const auto [end, error] = std::from_chars(text_.data() + at_, text_.data() + text_.size(), value);
        if (error != std::errc()) fail("not a number that a computer can hold");
        at_ = end - text_.data();
        return graph_.constant(value);
    }

    int variable(const std::string& name, std::size_t start) {
        const auto& names = vocabulary_.names;
        if (vocabulary_.definitions.contains(name)) return expand(name, start);
        if (const auto found = std::find(names.rbegin(), names.rend(), name); found != names.rend()) {
            return graph_.symbol(static_cast<int>(names.rend() - found) - 1);
        }
        if (name == "pi") return graph_.constant(std::numbers::pi);
        at_ = start;
        if (functions.contains(name) || name == "noise")
            fail(fmt::format("{0} needs brackets: {0}(…)", name));
        std::vector<std::string> known = names;
        for (const auto& definition : vocabulary_.definitions) known.push_back(definition.first);
        known.emplace_back("pi");
        fail(fmt::format("unknown name '{}'. Did you mean '{}'? Otherwise add it to the parameters", name,
                         nearest(name, known)));
    }

    int call(const std::string& name, std::size_t start) {
        if (name == "noise" && vocabulary_.noise) {
            close_bracket();
            return graph_.symbol(next_noise_++);
        }
        const auto function = functions.find(name);
        if (function == functions.end()) not_a_function(name, start);
        const Op op = function->second;
        int result = sum();
        if (op == Op::min || op == Op::max) {
            if (!take(",")) unexpected(fmt::format("a comma and a second value for {}", name));
            do {
                result = apply(op, result, sum());
            } while (take(","));
        } else {
            result = apply(op, result);
        }
        close_bracket();
        return result;
    }

    [[noreturn]] void not_a_function(const std::string& name, std::size_t start) {
        at_ = start;
        if (name == "noise") fail("noise() belongs in the initial condition only");
        if (std::count(vocabulary_.names.begin(), vocabulary_.names.end(), name) > 0 ||
            vocabulary_.definitions.contains(name)) {
            fail(fmt::format("'{0}' is not a function. To multiply, write {0} * (…)", name));
        }
        std::vector<std::string> known{"noise"};
        for (const auto& function : functions) known.push_back(function.first);
        fail(fmt::format("unknown function '{}'. Did you mean '{}'?", name, nearest(name, known)));
    }

    int apply(Op op, int a, int b = -1) {
        if (op == Op::divide && graph_.equals(b, 0)) fail("division by zero");
        const int result = graph_.apply(op, a, b);
        if (!std::isfinite(graph_.node(result).value)) fail("the part that ends here is not a finite number");
        return result;
    }

    void close_bracket() {
        if (!take(")")) unexpected("a closing )");
    }

    std::string_view rest() {
        at_ = std::min(text_.find_first_not_of(" \t\r\n", at_), text_.size());
        return text_.substr(at_);
    }

    bool take(std::string_view token) {
        if (!rest().starts_with(token)) return false;
        at_ += token.size();
        return true;
    }

    [[noreturn]] void unexpected(const std::string& wanted) {
        const std::string_view left = rest();
        if (left.empty()) fail(fmt::format("expected {}, but the formula ends", wanted));
        for (const auto& [sign, plain] : typeset_signs) {
            if (left.starts_with(sign))
                fail(fmt::format("'{}' is a typeset sign; type '{}' for it", sign, plain));
        }
        if (left.size() > 1 && left[0] == ',' && is_digit(left[1]) && at_ > 0 && is_digit(text_[at_ - 1])) {
            fail("write decimals with a point, not a comma");
        }
        fail(fmt::format("expected {}, but found '{}'", wanted,
                         left.substr(0, std::max<std::size_t>(1, name_length(left)))));
    }

    [[noreturn]] void fail(const std::string& problem) const {
        const auto starts_letter = [](char byte) { return (byte & 0xC0) != 0x80; };
        const auto column = 1 + std::count_if(text_.begin(), text_.begin() + at_, starts_letter);
        throw InputError(fmt::format("column {}: {}", column, problem));
    }

    std::string_view text_;
    const Vocabulary& vocabulary_;
    Graph graph_;
    std::map<std::string, int> expanded_;
    std::size_t at_ = 0;
    std::size_t length_ = 0;
    int depth_ = 0;
    int next_noise_;
};

}  // namespace

Formula parse_formula(std::string_view text, const Vocabulary& vocabulary) {
    return Parser(text, vocabulary).parse();
}

bool mentions(std::string_view text, std::string_view name) {
    for (; !text.empty(); text.remove_prefix(std::max<std::size_t>(1, name_length(text)))) {
        if (text.substr(0, name_length(text)) == name) return true;
    }
    return false;
}

bool is_formula_name(std::string_view name) {
    return !name.empty() && name_length(name) == name.size() && name != "pi";
}

}  // namespace spinodal

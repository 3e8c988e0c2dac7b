#include "engine/model/formula/parser.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

#include "engine/support/error.hpp"
#include "engine/support/text/spelling.hpp"
#include "engine/support/text/words.hpp"

namespace spinodal {
namespace {

constexpr std::size_t longest_formula = 20000;
constexpr std::size_t longest_with_definitions = 100000;
constexpr int deepest_nesting = 200;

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

namespace {

template <typename Map>
std::vector<std::string> keys(const Map& map) {
    std::vector<std::string> all;
    all.reserve(map.size());
    for (const auto& entry : map) all.push_back(entry.first);
    return all;
}

}  // namespace

/// One text: a formula, or a definition within it.
class Parser::Reading {
public:
    /// `length` counts the formula with its definitions. `definition` is the name of the text, if it has one.
    Reading(Parser& parser, std::string_view text, const Names* further_names, std::size_t& length,
            std::string definition = {})
        : parser_(parser),
          language_(parser.language_),
          text_(text),
          further_names_(further_names),
          length_(length),
          definition_(std::move(definition)) {}

    Value whole() {
        if (text_.size() > longest_formula)
            throw InputError(fmt::format("the formula is longer than {} characters", longest_formula));
        count_length(text_.size());
        Value result = formula();
        if (!rest().empty()) unexpected("an operator such as * or +");
        return result;
    }

private:
    Value formula() {
        Value left = sum();
        for (const std::string_view sign : {"<=", ">=", "==", "!=", "<", ">"}) {
            const std::size_t start = here();
            if (!take(sign)) continue;
            const Value right = sum();
            if (left.is_vector() || right.is_vector()) fail_at(start, "vectors cannot be compared");
            const Expression above = (left.parts[0] - right.parts[0]).with(Op::step);
            const Expression below = (right.parts[0] - left.parts[0]).with(Op::step);
            if (sign.size() == 1) return sign == "<" ? below : above;
            if (sign == "!=") return above + below;
            return 1 - (sign == "<=" ? above : sign == ">=" ? below : above + below);
        }
        return left;
    }

    Value sum() {
        Value left = product();
        while (true) {
            const std::size_t start = here();
            const bool plus = take("+");
            if (!plus && !take("-")) return left;
            left = combine(plus ? Op::add : Op::subtract, start, left, product());
        }
    }

    Value product() {
        Value left = signed_power();
        while (true) {
            const std::size_t start = here();
            const bool times = take("*");
            if (!times && !take("/")) return left;
            left = combine(times ? Op::multiply : Op::divide, start, left, signed_power());
        }
    }

    Value signed_power() {
        if (++parser_.depth_ > deepest_nesting)
            fail(fmt::format("nested more than {} deep", deepest_nesting));
        const bool minus = take("-");
        Value result = minus || take("+") ? signed_power() : power();
        --parser_.depth_;
        return minus ? result.each(std::negate<>()) : result;
    }

    Value power() {
        const Value base = part();
        const std::size_t start = here();
        return take("^") || take("**") ? combine(Op::power, start, base, signed_power()) : base;
    }

    Value part() {
        Value whole = atom();
        const std::size_t start = here();
        if (!rest().starts_with('.') || name_length(rest().substr(1)) == 0) return whole;
        const std::string_view name = rest().substr(1, name_length(rest().substr(1)));
        if (!whole.is_vector())
            fail_at(start, fmt::format("this is a number, so it has no component .{}", name));
        if (name != "x" && name != "y" && name != "z")
            fail_at(start, "a vector has the components .x, .y and .z");
        at_ += 2;
        return whole.parts[name[0] - 'x'];
    }

    Value atom() {
        if (take("(")) {
            Value inner = formula();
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

    Value number() {
        std::string_view after = text_.substr(at_);
        const std::optional<double> value = take_number(after);
        if (!value) fail("not a number that a computer can hold");
        at_ = text_.size() - after.size();
        return language_.graph.constant(*value);
    }

    Value variable(const std::string& name, std::size_t start) {
        if (further_names_ != nullptr && further_names_->contains(name)) return further_names_->at(name);
        if (language_.definitions.contains(name)) return expand(name, start);
        if (language_.names.contains(name)) return language_.names.at(name);
        const std::string_view after = text_.substr(at_);
        const std::string dotted =
            name +
            std::string(after.substr(0, after.starts_with('.') ? 1 + name_length(after.substr(1)) : 0));
        for (const std::string& each : {dotted, name}) {
            if (!language_.computed.contains(each)) continue;
            at_ += each.size() - name.size();
            return blaming(start, language_.computed.at(each));
        }
        refuse_misplaced(name, start);
        if (language_.functions.contains(name))
            fail_at(start, fmt::format("{0} needs brackets: {0}(…)", name));
        std::vector<std::string> known = keys(language_.names);
        std::ranges::move(keys(language_.definitions), std::back_inserter(known));
        fail_at(start, fmt::format("unknown name '{}'.{} {}", name, hint(name, known), language_.advice));
    }

    /// Reads a definition's text the first time that it is used.
    Value expand(const std::string& name, std::size_t start) {
        const auto [entry, is_new] = parser_.expanded_.try_emplace({further_names_, name});
        std::optional<Value>& value = entry->second;
        try {
            if (is_new)
                value =
                    Reading(parser_, language_.definitions.at(name), further_names_, length_, name).whole();
        } catch (const InputError& error) {
            throw InputError(fmt::format("in {}, {}", name, error.what()));
        }
        if (!value) fail_at(start, fmt::format("'{}' is defined in terms of itself", name));
        return *value;
    }

    Value call(const std::string& name, std::size_t start) {
        if (!language_.functions.contains(name)) not_a_function(name, start);
        const Function& function = language_.functions.at(name);
        if (function.repeats) return repeated_call(name, function, start);
        const Names* const outer_names = further_names_;
        Arguments arguments{name, {}, definition_, calls_++};
        for (bool more = !rest().starts_with(')'); more;
             more = arguments.values.size() < function.most && take(",")) {
            if (arguments.values.size() == 1 && !function.second_names.empty())
                further_names_ = &function.second_names;
            arguments.values.push_back(formula());
        }
        further_names_ = outer_names;
        const bool decimal = rest().size() > 1 && is_digit(rest()[1]) && is_digit(text_[at_ - 1]);
        if (rest().starts_with(',') && !decimal) wrong_count(name, function, start);
        close_bracket();
        if (arguments.values.size() < function.least || arguments.values.size() > function.most)
            wrong_count(name, function, start);
        return finite(blaming(start, [&] { return function.call(arguments); }));
    }

    Value repeated_call(const std::string& name, const Function& function, std::size_t start) {
        const std::size_t first = at_;
        std::size_t end = first;
        for (int depth = 1; end < text_.size() && (depth += text_[end] == '('   ? 1
                                                            : text_[end] == ')' ? -1
                                                                                : 0) > 0;)
            ++end;
        const Names* const outer_names = further_names_;
        Arguments arguments{name, {}};
        for (const Names* names : blaming(
                 start, [&] { return function.repeats(text_.substr(first, end - first), outer_names); })) {
            count_length(end - first);
            at_ = first;
            further_names_ = names;
            arguments.values.push_back(formula());
        }
        further_names_ = outer_names;
        if (rest().starts_with(',')) wrong_count(name, function, start);
        close_bracket();
        return finite(function.call(arguments));
    }

    void count_length(std::size_t characters) {
        length_ += characters;
        if (length_ <= longest_with_definitions) return;
        throw InputError(
            fmt::format("with its definitions and sums, the formula is longer than {} characters",
                        longest_with_definitions));
    }

    /// Adds that column to any error of the work.
    template <typename Work>
    std::invoke_result_t<Work> blaming(std::size_t place, const Work& work) const {
        try {
            return work();
        } catch (const InputError& error) {
            fail_at(place, error.what());
        }
    }

    [[noreturn]] void wrong_count(const std::string& name, const Function& function, std::size_t start) {
        fail_at(start,
                fmt::format("{}() takes {}{}", name,
                            function.least == function.most ? std::to_string(function.least)
                            : function.most > 9             ? fmt::format("at least {}", function.least)
                                                : fmt::format("{} to {}", function.least, function.most),
                            function.most == 1 ? " value" : " values, with commas between them"));
    }

    [[noreturn]] void not_a_function(const std::string& name, std::size_t start) {
        refuse_misplaced(name + "()", start);
        if (language_.names.contains(name) || language_.definitions.contains(name))
            fail_at(start, fmt::format("'{0}' is not a function. To multiply, write {0} * (…)", name));
        const std::vector<std::string> known = keys(language_.functions);
        const std::string close = hint(name, known);
        fail_at(start, fmt::format("unknown function '{}'.{}", name,
                                   close.empty() ? " The functions are " + listed(known) : close));
    }

    void refuse_misplaced(const std::string& name, std::size_t start) {
        if (language_.misplaced.contains(name)) fail_at(start, name + ' ' + language_.misplaced.at(name));
    }

    /// `start` is the place of the sign.
    Value combine(Op op, std::size_t start, const Value& a, const Value& b) {
        if (op == Op::add || op == Op::subtract) {
            if (a.is_vector() != b.is_vector())
                fail_at(start,
                        "a vector and a number cannot be added. Take a component, as in w.x, or use dot() or "
                        "div()");
        } else if (op == Op::power ? a.is_vector() || b.is_vector()
                                   : b.is_vector() && (a.is_vector() || op == Op::divide)) {
            fail_at(start, op == Op::divide ? "nothing can be divided by a vector"
                                            : "vectors have no plain product or power. Write dot(a, b)");
        }
        if (op == Op::divide && b.parts[0].equals(0)) fail("division by zero");
        Value result = a.is_vector() ? a : b;
        for (std::size_t i = 0; i < result.parts.size(); ++i)
            result.parts[i] = a.parts[a.is_vector() ? i : 0].with(op, b.parts[b.is_vector() ? i : 0]);
        return finite(result);
    }

    Value finite(Value value) const {
        for (const Expression part : value.parts) {
            if (!std::isfinite(part.node().value)) fail("the part that ends here is not a finite number");
        }
        return value;
    }

    void close_bracket() {
        if (!take(")")) unexpected("a closing )");
    }

    std::string_view rest() {
        at_ = std::min(text_.find_first_not_of(" \t\r\n", at_), text_.size());
        return text_.substr(at_);
    }

    std::size_t here() { return text_.size() - rest().size(); }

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

    [[noreturn]] void fail(const std::string& problem) const { fail_at(at_, problem); }

    [[noreturn]] void fail_at(std::size_t place, const std::string& problem) const {
        const auto starts_letter = [](char byte) { return (byte & 0xC0) != 0x80; };
        const auto column = 1 + std::ranges::count_if(text_.substr(0, place), starts_letter);
        throw InputError(fmt::format("column {}: {}", column, problem));
    }

    Parser& parser_;
    const Language& language_;
    std::string_view text_;
    const Names* further_names_;
    std::size_t& length_;
    std::string definition_;
    std::size_t at_ = 0;
    int calls_ = 0;
};

Value Parser::read(std::string_view text, const Names* further_names) {
    std::size_t length = 0;
    return Reading(*this, text, further_names, length).whole();
}

Expression Parser::read_number(std::string_view text, const Names* further_names) {
    const Value value = read(text, further_names);
    if (!value.is_vector()) return value.parts[0];
    throw InputError(vector_for_number);
}

std::map<std::string, Value> Parser::definitions() const {
    std::map<std::string, Value> all;
    for (const auto& [key, value] : expanded_) {
        if (value && key.first == nullptr) all.emplace(key.second, *value);
    }
    return all;
}

std::size_t first_mention(std::string_view text, std::string_view name) {
    std::size_t at = 0;
    while (at < text.size() && text.substr(at, name_length(text.substr(at))) != name)
        at += std::max<std::size_t>(1, name_length(text.substr(at)));
    return at;
}

bool is_formula_name(std::string_view name) {
    return !name.empty() && name_length(name) == name.size() && name != "pi";
}

}  // namespace spinodal

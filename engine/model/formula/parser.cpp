#include "engine/model/formula/parser.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "engine/support/error.hpp"
#include "engine/support/text/spelling.hpp"
#include "engine/support/text/words.hpp"

namespace spinodal {
namespace {

constexpr std::size_t longest_formula = 20000;
constexpr std::size_t longest_with_definitions = 100000;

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
        return value_of(read_syntax(text_));
    }

private:
    using Kind = Syntax::Kind;

    Value value_of(const Syntax& syntax) {
        if (syntax.kind == Kind::chain) return of_chain(syntax);
        // Definitions nest within each other too.
        if (++parser_.depth_ > deepest_nesting)
            fail_at(syntax.start, fmt::format("nested more than {} deep", deepest_nesting));
        Value value = of_operand(syntax);
        --parser_.depth_;
        return value;
    }

    Value of_operand(const Syntax& syntax) {
        if (syntax.kind == Kind::number) return number(syntax);
        if (syntax.kind == Kind::name) return variable(syntax.text, syntax.start);
        if (syntax.kind == Kind::call) return call(syntax);
        if (syntax.kind == Kind::component) return component(syntax);
        Value first = value_of(syntax.parts[0]);
        if (syntax.kind == Kind::power) return combine(Op::power, first, syntax, 1);
        return syntax.text == "-" ? first.each(std::negate<>()) : first;
    }

    Value of_chain(const Syntax& chain) {
        static const std::map<std::string, Op> operations{
            {"+", Op::add}, {"-", Op::subtract}, {"*", Op::multiply}, {"/", Op::divide}};
        Value left = value_of(chain.parts[0]);
        if (!operations.contains(chain.signs[0])) return compare(left, chain);
        for (std::size_t i = 1; i < chain.parts.size(); ++i)
            left = combine(operations.at(chain.signs[i - 1]), left, chain, i);
        return left;
    }

    Value compare(const Value& left, const Syntax& chain) {
        const std::string& sign = chain.signs[0];
        const Value right = value_of(chain.parts[1]);
        if (left.is_vector() || right.is_vector()) fail_at(chain.parts[0].end, "vectors cannot be compared");
        const Expression above = (left.parts[0] - right.parts[0]).with(Op::step);
        const Expression below = (right.parts[0] - left.parts[0]).with(Op::step);
        if (sign.size() == 1) return sign == "<" ? below : above;
        if (sign == "!=") return above + below;
        return 1 - (sign == "<=" ? above : sign == ">=" ? below : above + below);
    }

    Value component(const Syntax& syntax) {
        const Syntax& owner = syntax.parts[0];
        const std::string& name = syntax.text;
        if (const auto dotted = language_.computed.find(owner.text + '.' + name);
            owner.kind == Kind::name && dotted != language_.computed.end() && !is_users_name(owner.text))
            return blaming(owner.start, dotted->second);
        const Value whole = value_of(owner);
        if (!whole.is_vector())
            fail_at(owner.end, fmt::format("this is a number, so it has no component .{}", name));
        if (name != "x" && name != "y" && name != "z")
            fail_at(owner.end, "a vector has the components .x, .y and .z");
        return whole.parts[name[0] - 'x'];
    }

    Value number(const Syntax& syntax) {
        std::string_view digits = syntax.text;
        const std::optional<double> value = take_number(digits);
        if (!value) fail_at(syntax.start, "not a number that a computer can hold");
        return language_.graph.constant(*value);
    }

    /// Such a name hides any that is computed.
    bool is_users_name(const std::string& name) const {
        return (further_names_ != nullptr && further_names_->contains(name)) ||
               language_.definitions.contains(name) || language_.names.contains(name);
    }

    Value variable(const std::string& name, std::size_t start) {
        if (further_names_ != nullptr && further_names_->contains(name)) return further_names_->at(name);
        if (language_.definitions.contains(name)) return expand(name, start);
        if (language_.names.contains(name)) return language_.names.at(name);
        if (language_.computed.contains(name)) return blaming(start, language_.computed.at(name));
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

    Value call(const Syntax& syntax) {
        if (!language_.functions.contains(syntax.text)) not_a_function(syntax.text, syntax.start);
        const Function& function = language_.functions.at(syntax.text);
        const std::vector<Syntax>& parts = syntax.parts;
        if (parts.size() > function.most && function.most > 0)
            refuse_decimal_comma(text_, parts[function.most - 1].end);
        if (parts.size() < function.least || parts.size() > function.most)
            wrong_count(syntax.text, function, syntax.start);
        const Names* const outer_names = further_names_;
        Arguments arguments{syntax.text, {}};
        if (function.repeats) {
            const std::string_view term = text_.substr(parts[0].start, parts[0].end - parts[0].start);
            for (const Names* names :
                 blaming(syntax.start, [&] { return function.repeats(term, outer_names); })) {
                count_length(term.size());
                further_names_ = names;
                arguments.values.push_back(value_of(parts[0]));
            }
        } else {
            arguments = {syntax.text, {}, definition_, calls_++};
            for (const Syntax& part : parts) {
                if (arguments.values.size() == 1 && !function.second_names.empty())
                    further_names_ = &function.second_names;
                arguments.values.push_back(value_of(part));
            }
        }
        further_names_ = outer_names;
        return finite(blaming(syntax.start, [&] { return function.call(arguments); }), syntax.end);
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

    /// Of `a`, which is all before that part of a chain or a power, and the part itself.
    Value combine(Op op, const Value& a, const Syntax& syntax, std::size_t part) {
        const Value b = value_of(syntax.parts[part]);
        const std::size_t start = syntax.parts[part - 1].end;
        const std::size_t end = syntax.parts[part].end;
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
        if (op == Op::divide && b.parts[0].equals(0)) fail_at(end, "division by zero");
        Value result = a.is_vector() ? a : b;
        for (std::size_t i = 0; i < result.parts.size(); ++i)
            result.parts[i] = a.parts[a.is_vector() ? i : 0].with(op, b.parts[b.is_vector() ? i : 0]);
        return finite(result, end);
    }

    Value finite(Value value, std::size_t end) const {
        for (const Expression part : value.parts) {
            if (!std::isfinite(part.node().value))
                fail_at(end, "the part that ends here is not a finite number");
        }
        return value;
    }

    [[noreturn]] void fail_at(std::size_t place, const std::string& problem) const {
        fail_in_formula(text_, place, problem);
    }

    Parser& parser_;
    const Language& language_;
    std::string_view text_;
    const Names* further_names_;
    std::size_t& length_;
    std::string definition_;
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

#include "engine/model/formula/parser.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <span>
#include <utility>

#include "engine/support/error.hpp"
#include "engine/support/text/spelling.hpp"
#include "engine/support/text/words.hpp"

namespace spinodal {
namespace {

constexpr std::size_t longest_formula = 20000;
constexpr std::size_t most_operands = 1000000;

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
    /// `operands` counts those of the formula with its definitions and sums. `definition` is the name of the
    /// text, if it has one.
    Reading(Parser& parser, std::string_view text, const Names* further_names, std::size_t& operands,
            std::string definition = {})
        : parser_(parser),
          language_(parser.language_),
          text_(text),
          further_names_(further_names),
          operands_(operands),
          definition_(std::move(definition)) {}

    Value whole() {
        return value_of(definition_.empty() ? checked_syntax(text_) : syntax_of_definition(definition_));
    }

private:
    using Kind = Syntax::Kind;

    static Syntax checked_syntax(std::string_view text) {
        if (text.size() > longest_formula)
            throw InputError(fmt::format("the formula is longer than {} characters", longest_formula));
        return read_syntax(text);
    }

    const Syntax& syntax_of_definition(const std::string& name) const {
        auto& known = parser_.syntaxes_;
        if (!known.contains(name))
            known.emplace(name, checked_syntax(language_.definitions.at(name).formula));
        return known.at(name);
    }

    Value value_of(const Syntax& syntax) {
        if (syntax.kind == Kind::chain) return of_chain(syntax);
        if (++operands_ > most_operands)
            throw InputError(fmt::format("with its definitions and sums, the formula has more than {} terms",
                                         most_operands));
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
        if (syntax.kind == Kind::index) return entry(syntax);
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
            owner.kind == Kind::name && dotted != language_.computed.end() &&
            (language_.indexed.contains(owner.text) || !is_users_name(owner.text)))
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
        return locals_.contains(name) || (further_names_ != nullptr && further_names_->contains(name)) ||
               language_.definitions.contains(name) || language_.names.contains(name);
    }

    Value variable(const std::string& name, std::size_t start) {
        if (locals_.contains(name)) return locals_.at(name);
        if (further_names_ != nullptr && further_names_->contains(name)) return further_names_->at(name);
        if (is_own_function(name)) fail_at(start, fmt::format("{0} needs brackets: {0}(…)", name));
        if (language_.definitions.contains(name)) return expand(name, start);
        if (language_.names.contains(name)) return language_.names.at(name);
        if (language_.computed.contains(name)) return blaming(start, language_.computed.at(name));
        if (indices_.contains(name)) {
            ++parser_.inherited_indices_;
            return indices_.at(name);
        }
        refuse_misplaced(name, start);
        if (language_.indexed.contains(name))
            fail_at(start, fmt::format("{0} is a table. Name an entry, as in {0}[{1}]", name,
                                       language_.indexed.at(name).ranges.size() == 1 ? "1" : "1, 2"));
        if (language_.functions.contains(name))
            fail_at(start, fmt::format("{0} needs brackets: {0}(…)", name));
        std::vector<std::string> known = keys(language_.names);
        std::ranges::move(keys(language_.definitions), std::back_inserter(known));
        fail_at(start, fmt::format("unknown name '{}'.{} {}", name, hint(name, known), language_.advice));
    }

    bool is_own_function(const std::string& name) const {
        return language_.definitions.contains(name) && !language_.definitions.at(name).arguments.empty();
    }

    /// Reads a definition's text the first time that it is used in that way.
    Value expand(const std::string& name, std::size_t start, const std::vector<Value>& arguments = {}) {
        Use plain{further_names_, name, {}, {}};
        for (const Value& argument : arguments)
            std::ranges::transform(argument.parts, std::back_inserter(std::get<2>(plain)),
                                   &Expression::number);
        if (parser_.expanded_.contains(plain)) return parser_.expanded_.at(plain);
        Use indexed = plain;
        std::get<Names>(indexed) = indices_;
        if (parser_.expanded_.contains(indexed)) {
            ++parser_.inherited_indices_;
            return parser_.expanded_.at(indexed);
        }
        if (!parser_.being_expanded_.emplace(further_names_, name).second)
            fail_at(start, fmt::format("'{}' is defined in terms of itself", name));

        const Abbreviation& definition = language_.definitions.at(name);
        Reading inner(parser_, definition.formula, further_names_, operands_, name);
        inner.indices_ = indices_;
        for (std::size_t i = 0; i < arguments.size(); ++i) {
            inner.locals_.insert_or_assign(
                definition.arguments[i],
                mentions(definition.formula, "diff")
                    ? arguments[i].each([&](Expression part) { return as_variable(part, i); })
                    : arguments[i]);
        }
        const std::size_t inherited = parser_.inherited_indices_;
        try {
            Value value = inner.whole();
            parser_.being_expanded_.erase({further_names_, name});
            parser_.expanded_.emplace(inherited == parser_.inherited_indices_ ? plain : indexed, value);
            return value;
        } catch (const InputError& error) {
            throw InputError(fmt::format("in {}, {}", name, error.what()));
        }
    }

    std::vector<Value> values_of(const std::vector<Syntax>& parts) {
        std::vector<Value> values;
        values.reserve(parts.size());
        for (const Syntax& part : parts) values.push_back(value_of(part));
        return values;
    }

    std::string_view text_of(const Syntax& part) const {
        return text_.substr(part.start, part.end - part.start);
    }

    std::vector<const Names*> members(std::string_view text, std::size_t start) const {
        return blaming(start, [&] { return language_.members(text, further_names_); });
    }

    /// Of a table or a family, or a definition as it is for one member.
    Value entry(const Syntax& syntax) {
        const std::string& name = syntax.text;
        const bool is_defined = language_.definitions.contains(name) && !is_own_function(name);
        if (!is_defined && !language_.indexed.contains(name)) {
            if (!is_users_name(name)) refuse_misplaced(name, syntax.start);
            fail_at(syntax.start, fmt::format("'{}' is no table, and no field with a count.{}", name,
                                              hint(name, keys(language_.indexed))));
        }
        const std::size_t count = is_defined ? 1 : language_.indexed.at(name).ranges.size();
        if (syntax.parts.size() != count)
            fail_at(syntax.start,
                    fmt::format("{}[] takes {}", name,
                                count == 1 ? "one index" : "two indices, with a comma between them"));
        std::vector<Expression> indices;
        for (const Value& index : values_of(syntax.parts)) {
            if (index.is_vector()) fail_at(syntax.start, "an index is a number, and no vector");
            indices.push_back(index.parts[0]);
        }
        if (!is_defined)
            return blaming(syntax.start, [&] { return language_.indexed.at(name).entry(indices); });

        const Names* const outer = further_names_;
        Arguments terms{name, {}};
        for (const Names* member : members(name, syntax.start)) {
            const Expression number = member->at("i");
            const Expression is_it = number.with(Op::equal, indices[0]);
            if (is_it.equals(0)) continue;
            further_names_ = member;
            Value own = expand(name, syntax.start);
            further_names_ = outer;
            if (number == indices[0]) return own;
            terms.values.push_back(own.each([&](Expression part) { return is_it.with(Op::when, part); }));
        }
        if (terms.values.empty())
            fail_at(syntax.start, fmt::format("there is no member {}", indices[0].node().value));
        return language_.functions.at("sum").call(terms);
    }

    /// The range of the first family that an index is used on in that text or its definitions, or else that
    /// of the first table.
    struct RangeSearch {
        const std::vector<Expression>* of_table = nullptr;
        std::vector<Expression> of_family = {};
        std::set<std::pair<std::string, std::string>> seen = {};
    };

    void find_range(const Syntax& syntax, const std::string& index, RangeSearch& search) const {
        const bool is_named =
            syntax.kind == Kind::name || syntax.kind == Kind::call || syntax.kind == Kind::index;
        const auto look_into = [&](const std::string& name) {
            if (!search.seen.emplace(syntax.text, name).second || search.seen.size() > deepest_nesting)
                return;
            find_range(syntax_of_definition(syntax.text), name, search);
        };
        for (std::size_t i = 0; i < syntax.parts.size() && search.of_family.empty(); ++i) {
            if (syntax.parts[i].kind != Kind::name || syntax.parts[i].text != index) {
                find_range(syntax.parts[i], index, search);
            } else if (syntax.kind == Kind::index && language_.indexed.contains(syntax.text)) {
                const Indexed& used = language_.indexed.at(syntax.text);
                if (used.is_family) search.of_family = used.ranges[0];
                if (search.of_table == nullptr && i < used.ranges.size()) search.of_table = &used.ranges[i];
            } else if (syntax.kind == Kind::index) {
                search.of_family = numbers_of_members(syntax.text);
            } else if (is_named && is_own_function(syntax.text) &&
                       i < language_.definitions.at(syntax.text).arguments.size()) {
                look_into(language_.definitions.at(syntax.text).arguments[i]);
            }
        }
        if (is_named && search.of_family.empty() && language_.definitions.contains(syntax.text))
            look_into(index);
    }

    std::vector<Expression> numbers_of_members(std::string_view text) const {
        std::vector<Expression> numbers;
        for (const Names* member : language_.members(text, further_names_))
            numbers.push_back(member->at("i"));
        return numbers;
    }

    /// Over the indices of sum(j, k, a) from that one on.
    Value sum_over_indices(const Syntax& syntax, std::span<const std::vector<Expression>> ranges) {
        if (ranges.empty()) return value_of(syntax.parts.back());
        const std::string& index = syntax.parts[syntax.parts.size() - 1 - ranges.size()].text;
        const auto outer = std::pair(locals_, indices_);
        Arguments terms{syntax.text, {}};
        for (const Expression value : ranges[0]) {
            locals_.insert_or_assign(index, value);
            indices_[index] = value;
            terms.values.push_back(sum_over_indices(syntax, ranges.subspan(1)));
        }
        std::tie(locals_, indices_) = outer;
        return language_.functions.at("sum").call(terms);
    }

    Value sum(const Syntax& syntax) {
        const Syntax& term = syntax.parts.back();
        std::vector<std::vector<Expression>> ranges;
        for (const Syntax& index : std::span(syntax.parts).first(syntax.parts.size() - 1)) {
            if (index.kind != Kind::name)
                fail_at(index.start,
                        "sum() takes the names of its indices, and then its term, as in sum(j, c[j]^2)");
            ranges.push_back(blaming(index.start, [&] {
                RangeSearch search;
                find_range(term, index.text, search);
                return !search.of_family.empty()    ? search.of_family
                       : search.of_table != nullptr ? *search.of_table
                                                    : numbers_of_members(text_of(term));
            }));
        }
        if (!ranges.empty()) return sum_over_indices(syntax, ranges);

        const Names* const outer = further_names_;
        Arguments terms{syntax.text, {}};
        for (const Names* member : members(text_of(term), syntax.start)) {
            further_names_ = member;
            terms.values.push_back(value_of(term));
        }
        further_names_ = outer;
        return language_.functions.at("sum").call(terms);
    }

    Value call(const Syntax& syntax) {
        const std::vector<Syntax>& parts = syntax.parts;
        if (is_own_function(syntax.text)) {
            const std::size_t count = language_.definitions.at(syntax.text).arguments.size();
            if (parts.size() != count) wrong_count(syntax.text, {count, count, {}}, syntax.start);
            return expand(syntax.text, syntax.start, values_of(parts));
        }
        if (!language_.functions.contains(syntax.text)) not_a_function(syntax.text, syntax.start);
        const Function& function = language_.functions.at(syntax.text);
        if (parts.size() > function.most && function.most > 0)
            refuse_decimal_comma(text_, parts[function.most - 1].end);
        if (parts.size() < function.least || parts.size() > function.most)
            wrong_count(syntax.text, function, syntax.start);
        if (syntax.text == "sum") return finite(sum(syntax), syntax.end);

        const Names* const outer_names = further_names_;
        Arguments arguments{syntax.text, {}, definition_, calls_++};
        for (const Syntax& part : parts) {
            if (arguments.values.size() == 1 && !function.second_names.empty())
                further_names_ = &function.second_names;
            arguments.values.push_back(value_of(part));
        }
        further_names_ = outer_names;
        return finite(blaming(syntax.start, [&] { return function.call(arguments); }), syntax.end);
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
        std::vector<std::string> known = keys(language_.functions);
        for (const auto& definition : language_.definitions) {
            if (is_own_function(definition.first)) known.push_back(definition.first);
        }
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
    std::map<std::string, Value> locals_;  ///< Its arguments, and the indices of its own sums.
    Names indices_;                        ///< Those of all sums around it, in other texts too.
    std::size_t& operands_;
    std::string definition_;
    int calls_ = 0;
};

Value Parser::read(std::string_view text, const Names* further_names) {
    std::size_t operands = 0;
    return Reading(*this, text, further_names, operands).whole();
}

Expression Parser::read_number(std::string_view text, const Names* further_names) {
    const Value value = read(text, further_names);
    if (!value.is_vector()) return value.parts[0];
    throw InputError(vector_for_number);
}

std::map<std::string, Value> Parser::definitions() const {
    std::map<std::string, Value> all;
    for (const auto& [use, value] : expanded_) {
        const auto& [names, name, nodes, indices] = use;
        if (names == nullptr && nodes.empty() && indices.empty()) all.emplace(name, value);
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

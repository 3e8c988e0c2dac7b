#pragma once

#include <string>

#include "engine/model/formula/graph.hpp"

namespace spinodal {

/// A number, or the three components of a vector.
struct Value {
    std::vector<Expression> parts;

    Value(Expression number) : parts{number} {}
    Value(Expression x, Expression y, Expression z) : parts{x, y, z} {}

    bool is_vector() const { return parts.size() > 1; }
    /// The same kind of value, with that done to each part.
    Value each(const std::function<Expression(Expression)>& change) const;
};

/// What a function is called with. Asking for the wrong kind throws an InputError.
struct Arguments {
    std::string function;
    std::vector<Value> values;
    /// The definition whose text holds the call, if any, and the number of calls before it in that text.
    std::string definition = {};
    int call = 0;

    Expression number(std::size_t place) const;
    const std::vector<Expression>& vector(std::size_t place) const;
};

using Names = std::map<std::string, Expression>;

struct Function {
    std::size_t least = 1;  ///< Arguments.
    std::size_t most = 1;
    /// May throw an InputError, to which the parser adds the column.
    std::function<Value(const Arguments&)> call;
    /// Further names, for its second argument alone.
    Names second_names = {};
};

/// A family of fields or a table, whose entries a formula picks by their numbers.
struct Indexed {
    /// For each index, the values that a sum gives it.
    std::vector<std::vector<Expression>> ranges;
    /// May throw an InputError, to which the parser adds the column.
    std::function<Expression(const std::vector<Expression>& indices)> entry;
    bool is_family = false;
};

/// A named formula. With `arguments` it is a function of those.
struct Abbreviation {
    std::string formula;
    std::vector<std::string> arguments = {};
};

/// All that a formula may mention.
struct Language {
    /// With pi, the pointwise functions, vector(), dot(), diff() and sum().
    explicit Language(Graph& graph);

    /// Adds noise() and normal(). `uniform` gives a random number from [−1, 1), which is the first or the
    /// second of those that one call needs.
    void allow_random(const std::function<Expression(const Arguments& call, int which)>& uniform);

    Graph& graph;
    Names names;
    /// Names whose values are worked out when they are used. They may have a part after a dot, as stress.xx
    /// does.
    std::map<std::string, std::function<Value()>> computed;
    std::map<std::string, Function> functions;
    /// Named formulas, which stand in for their names and may use each other.
    std::map<std::string, Abbreviation> definitions;
    std::map<std::string, Indexed> indexed;
    /// The further names for each member of the family that a text speaks of, within those in force. Each has
    /// the member's number as i. It throws an InputError where there is no family.
    std::function<std::vector<const Names*>(std::string_view text, const Names* outer)> members;
    /// Names and functions that exist elsewhere, each with the reason that it is of no use here.
    std::map<std::string, std::string> misplaced;
    /// What follows the news that a name is unknown.
    std::string advice = "Add it to the parameters";
};

/// A value as a variable of its own, by which diff() can differentiate. No two with other tags are the same.
Expression as_variable(Expression value, std::size_t tag);

}  // namespace spinodal

#pragma once

#include "engine/equations/equation_system.hpp"
#include "engine/formula/parser.hpp"

namespace spinodal {

/// Parses the formulas of a scenario's keys, and blames the key. Every error is a KeyError.
class KeyReader {
public:
    /// What mu() and rate() give for a field.
    using OfField = std::function<Expression(int field)>;

    /// Checks the definitions, so that a fault is reported where it stands, whether they are used or not.
    KeyReader(const Scenario& scenario, OperatorGraph& graph, const OfField& potential, const OfField& rate);

    /// In the whole language. It may be called from `potential` and `rate`.
    Value value(const std::string& key, const std::string& text);
    Expression number(const std::string& key, const std::string& text);

    /// Of the parameters and the time alone, where that is all that it uses.
    std::optional<Formula> uniform(const std::string& text);
    /// A pointwise formula of x, y, z and random numbers.
    Formula of_place(const std::string& key, const std::string& text) const;

    /// Whether a parameter's formula uses the place, which makes it a definition.
    bool is_placed(const Parameter& parameter) const { return definitions_.contains(parameter.name); }
    std::map<std::string, Value> definitions_read() const { return parser_.definitions(); }

private:
    /// With the parameters and the time from symbol `first` on.
    Language pointwise_language(Graph& graph, int first) const;
    Language whole_language(OperatorGraph& graph, const OfField& potential, const OfField& rate) const;
    void check_definitions(OperatorGraph scratch) const;

    const Scenario& scenario_;
    std::map<std::string, std::string> definitions_;
    Language language_;
    Parser parser_;
    Graph scratch_;
    Language uniform_language_;
    /// An error within mu() or rate(), which the formula around it must not claim.
    std::optional<KeyError> first_error_;
};

}  // namespace spinodal

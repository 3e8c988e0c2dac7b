#pragma once

#include <set>

#include "engine/model/equations/equation_system.hpp"
#include "engine/model/formula/parser.hpp"
#include "engine/model/physics/walls.hpp"

namespace spinodal {

/// Parses the formulas of a scenario's keys, and blames the key. Every error is a KeyError.
class KeyReader {
public:
    /// What the rest of the system gives to formulas: mu() and rate() of a field, and names such as v.
    struct Services {
        std::function<Expression(int field)> potential;
        std::function<Expression(int field)> rate;
        std::map<std::string, std::function<Value()>> names;
    };
    /// In place of a field, for a key that belongs to none.
    static constexpr int nobody = -1;

    /// Services for reading a formula before the rest of the system is known. They give plain fields.
    static Services stand_ins(OperatorGraph& graph, Services services = {});

    KeyReader(const Scenario& scenario, OperatorGraph& graph, Walls& walls, const Services& services);

    /// Reads each definition, so that a fault is reported where it stands, whether it is used or not.
    void check_definitions(const Services& services) const;

    /// In the whole language, for that field's key, and with j for the number of any `other`. It may be
    /// called
    /// from the services.
    Value value(const std::string& key, const std::string& text, int field = nobody, int other = nobody);
    Expression number(const std::string& key, const std::string& text, int field = nobody,
                      int other = nobody);
    Vector vector(const std::string& key, const std::string& text);
    /// Of the parameters and the time alone, where that is all that it uses.
    std::optional<Formula> uniform(const std::string& text, int field = nobody, int other = nobody);
    /// A pointwise formula of x, y, z and random numbers. That of a velocity is a vector, of which it takes
    /// its component.
    PlaceFormula of_place(const std::string& key, const std::string& text, int field = nobody);
    /// Reads grid.surface. In all later formulas, x, y and z are those of the nearest point on it.
    PlaceFormula read_surface();

    /// Throws that error, which no formula that is being read may then claim.
    [[noreturn]] void fail(const KeyError& error);

    /// Whether a parameter's formula uses the place, which makes it a definition.
    bool is_placed(const Parameter& parameter) const { return definitions_.contains(parameter.name); }
    std::map<std::string, Value> definitions_read() const { return parser_.definitions(); }

private:
    /// Moves a language's x, y and z onto the surface, by a step of Newton's method. `first` is as below.
    void project(Language& language, const Vector& place, int first) const;
    /// With the parameters, the tables and the time from symbol `first` on. `whole` is the same graph, where
    /// it
    /// is that of the equations.
    Language pointwise_language(Graph& graph, int first, OperatorGraph* whole = nullptr) const;
    Language whole_language(OperatorGraph& graph, Walls& walls, const Services& services) const;
    /// The names in force in a field's keys, or in a sum's term for it, within those.
    const Names* names_for(int field, const Names* outer);
    std::vector<const Names*> members_for(std::string_view text, const Names* outer);
    /// Whether a call of a random function has one value for all fields. That is so within a definition,
    /// unless the definition speaks of the member of a family, and so is another formula for each.
    bool is_shared(const Arguments& call) const;
    bool leads_to(std::string_view text, const std::string& name, std::set<std::string>& seen) const;

    const Scenario& scenario_;
    OperatorGraph& graph_;
    std::vector<RunField> fields_;
    std::map<std::pair<int, const Names*>, Names> scopes_;
    std::map<std::string, Abbreviation> definitions_;
    std::map<int, Names> other_members_;
    Language language_;
    Parser parser_;
    std::optional<Formula> surface_;
    Graph scratch_;
    Language uniform_language_;
    /// The random numbers of definitions, by the definition, the call, and which of the call's they are.
    std::map<std::tuple<std::string, int, int>, PlaceFormula::Draw> draws_;
    std::map<std::pair<std::string, int>, Value> white_noises_;
    /// An error within mu() or rate(), which the formula around it must not claim.
    std::optional<KeyError> first_error_;
};

}  // namespace spinodal

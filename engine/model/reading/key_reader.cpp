#include "engine/model/reading/key_reader.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "engine/model/formula/syntax.hpp"
#include "engine/model/physics/operators.hpp"
#include "engine/model/reading/indexed_names.hpp"
#include "engine/model/scenario/keys.hpp"
#include "engine/support/text/spelling.hpp"

namespace spinodal {
namespace {

std::map<std::string, Abbreviation> definitions_of(const Scenario& scenario) {
    std::map<std::string, Abbreviation> all;
    for (const Definition& definition : scenario.definitions)
        all.emplace(definition.stem(), Abbreviation{definition.formula, definition.arguments()});
    if (std::ranges::all_of(scenario.parameters, &std::string::empty, &Parameter::schedule)) return all;

    // A parameter whose formula leads to a coordinate differs from place to place.
    std::map<std::string, Abbreviation> unplaced = all;
    for (const Parameter& parameter : scenario.parameters)
        unplaced.emplace(parameter.name, Abbreviation{parameter.schedule});
    std::vector<std::string> placed{"x", "y", "z"};
    std::erase_if(placed, [&](const std::string& name) {
        return unplaced.contains(name) || std::ranges::count(scenario.fields, name, &Field::name) > 0;
    });
    std::ranges::transform(scenario.maps, std::back_inserter(placed), &Map::name);
    for (std::size_t i = 0; i < placed.size(); ++i) {
        std::erase_if(unplaced, [&](const auto& entry) {
            if (!mentions(entry.second.formula, placed[i]) ||
                std::ranges::count(entry.second.arguments, placed[i]) > 0)
                return false;
            all.insert(entry);
            placed.push_back(entry.first);
            return true;
        });
    }
    return all;
}

/// The names that some sum of the scenario has for an index, and j, which a mobility has.
std::set<std::string> indices_of(const Scenario& scenario) {
    std::set<std::string> names;
    for (const std::string& formula : formulas_of(scenario)) {
        const std::vector<Token> tokens = tokens_of(formula);
        for (std::size_t i = 0; i < tokens.size(); ++i) {
            for (std::size_t j = i + 2;
                 tokens[i].text == "sum" && j + 1 < tokens.size() && tokens[j + 1].text == ","; j += 2)
                names.insert(tokens[j].text);
        }
    }
    if (std::ranges::any_of(scenario.fields,
                            [](const Field& field) { return field.count && !field.mobility.table.empty(); }))
        names.insert("j");
    return names;
}

Function of_field(const std::function<Expression(int)>& answer) {
    return {1, 1, [=](const Arguments& arguments) {
                Expression field = arguments.number(0);
                if (is_operator(field, Operator::mean)) field = field.a();  // As formulas have a uniform one.

                if (!graph_of(field).is(field, Symbol::Kind::field))
                    throw InputError(fmt::format("{}() takes the name of a field", arguments.function));
                return answer(field.node().symbol);
            }};
}

}  // namespace

KeyReader::KeyReader(const Scenario& scenario, OperatorGraph& graph, Walls& walls, const Services& services)
    : scenario_(scenario),
      graph_(graph),
      fields_(scenario.run_fields()),
      definitions_(definitions_of(scenario)),
      language_(whole_language(graph, walls, services)),
      parser_(language_),
      uniform_language_(pointwise_language(scratch_, graph.field_count())) {
    language_.members = std::bind_front(&KeyReader::members_for, this);
    auto& white = language_.functions["white"].call;
    white = [this, draw = white](const Arguments& call) {
        if (!is_shared(call)) return draw(call);
        const std::pair site(call.definition, call.call);
        if (!white_noises_.contains(site)) white_noises_.emplace(site, draw(call));
        return white_noises_.at(site);
    };
    for (const Field& field : scenario.fields) uniform_language_.names.erase(field.name);
    for (const Map& map : scenario.maps) uniform_language_.names.erase(map.name);
}

Language KeyReader::pointwise_language(Graph& graph, int first, OperatorGraph* whole) const {
    Language language(graph);
    // Users' names come later, so that a parameter or a field named t hides the time.
    language.names["t"] = graph.symbol(first + scenario_.value_count());
    for (const Parameter& parameter : scenario_.parameters)
        language.names[parameter.name] = graph.symbol(first++);
    add_tables(language, scenario_.tables, first, whole);
    language.definitions = definitions_;
    return language;
}

Language KeyReader::whole_language(OperatorGraph& graph, Walls& walls, const Services& services) const {
    Language language = pointwise_language(graph, graph.field_count(), &graph);
    for (int axis = 0; axis < 3; ++axis)
        language.names.emplace(std::string(1, "xyz"[axis]), graph.coordinate(axis));
    for (int i = 0; i < graph.field_count(); ++i) {
        if (fields_[i].axis < 0 && !graph.sparse.holds(i))
            language.names[fields_[i].name] = as_in_formulas(graph, fields_[i], i);
        if (fields_[i].number != 1) continue;
        const std::string& family = fields_[i].family->name;
        language.misplaced[family] = fmt::format(
            "stands for each of its members only in their own keys and within sum(). Write sum({0}), or name "
            "one, as in {0}[1]",
            family);
        language.misplaced["i"] = "is the number of a member only in its own keys and within sum()";
    }
    for (int i = 0; const Map& map : scenario_.maps)
        language.names[map.name] = graph.find(Symbol::Kind::map, i++);
    add_operators(language, graph, walls);
    add_families(language, graph, fields_);
    language.functions["mu"] = of_field(services.potential);
    language.functions["rate"] = of_field(services.rate);

    language.computed.insert(services.names.begin(), services.names.end());
    language.misplaced["voronoi()"] = "belongs in the initial condition of a field with a count";
    language.misplaced["stress"] = language.misplaced["strain"] =
        "has the components .xx, .yy, .zz, .yz, .xz and .xy, in a scenario with [elasticity]";
    for (const auto& wave : language.functions["filter"].second_names)
        language.misplaced[wave.first] =
            "is a wavenumber only in the second value of filter(). For another use, add it to the parameters";
    std::vector<std::string> tables;
    std::ranges::transform(scenario_.fields, std::back_inserter(tables), &Field::name);
    language.advice = (graph.field_count() == 1 ? "The only field is " : "The fields are ") +
                      listed(tables.empty() ? scenario_.field_names() : tables) +
                      "; a new name belongs in the parameters";
    return language;
}

KeyReader::Services KeyReader::stand_ins(OperatorGraph& graph, Services services) {
    const Expression any = graph.field(0);
    services.potential = services.rate = [&graph](int number) { return graph.field(number); };
    for (auto& [name, value] : services.names)
        value = [any, is_vector = name == "v"] { return is_vector ? Value(any, any, any) : Value(any); };
    return services;
}

void KeyReader::check_definitions(const Services& services) const {
    if (scenario_.definitions.empty()) return;
    OperatorGraph scratch = graph_;
    const Expression any = scratch.field(0);
    Walls walls(scratch);
    Language anything = whole_language(scratch, walls, stand_ins(scratch, services));
    const Names member{{"i", any}};
    anything.members = [&](std::string_view, const Names*) { return std::vector{&member}; };
    for (const Field& field : scenario_.fields) {
        if (field.count) anything.names.insert({{field.name, any}, {"i", any}});
    }
    for (const std::string& index : indices_of(scenario_)) anything.names.emplace(index, any);
    for (auto& [name, indexed] : anything.indexed) {
        std::ranges::fill(indexed.ranges, std::vector{any});
        indexed.entry = [&](const std::vector<Expression>&) { return any; };
    }
    anything.functions["voronoi"] = {1, 1, [&](const Arguments&) { return any; }};
    anything.allow_random([&](const Arguments&, int) { return any; });
    anything.names.merge(Names(anything.functions["filter"].second_names));
    Parser parser(anything);
    for (const Definition& definition : scenario_.definitions) {
        try {
            // The arguments of a function may be vectors, so it is only judged where it is called.
            definition.arguments().empty() ? void(parser.read(definition.formula))
                                           : void(read_syntax(definition.formula));
        } catch (const InputError& error) {
            throw KeyError(definition_key(definition), error.what());
        }
    }
}

const Names* KeyReader::names_for(int field, const Names* outer) {
    const auto [entry, is_new] = scopes_.try_emplace({field, outer}, outer != nullptr ? *outer : Names());
    if (is_new && field != nobody && fields_[field].family != nullptr) {
        entry->second[fields_[field].family->name] = as_in_formulas(graph_, fields_[field], field);
        entry->second["i"] = number_of_member(graph_, fields_[field], field);
    }
    return &entry->second;
}

bool KeyReader::is_shared(const Arguments& call) const {
    const auto speaks_of = [&](const std::string& name) {
        std::set<std::string> seen;
        return leads_to(definitions_.at(call.definition).formula, name, seen);
    };
    return !call.definition.empty() && definitions_.at(call.definition).arguments.empty() &&
           std::ranges::none_of(scenario_.fields, [&](const Field& field) {
               return field.count && (speaks_of(field.name) || speaks_of("i"));
           });
}

bool KeyReader::leads_to(std::string_view text, const std::string& name, std::set<std::string>& seen) const {
    return mentions(text, name) || std::ranges::any_of(definitions_, [&](const auto& definition) {
               return mentions(text, definition.first) && seen.insert(definition.first).second &&
                      leads_to(definition.second.formula, name, seen);
           });
}

/// The family is the first that its text names, and else one that its definitions do.
std::vector<const Names*> KeyReader::members_for(std::string_view text, const Names* outer) {
    std::map<std::size_t, const Field*> families;
    for (const Field& field : scenario_.fields) {
        if (!field.count) continue;
        std::set<std::string> seen;
        families.emplace(mentions(text, field.name)
                             ? first_mention(text, field.name)
                             : text.size() + (leads_to(text, field.name, seen) ? 0 : 1),
                         &field);
    }
    if (families.empty())
        throw InputError("this needs the members of a field with a count, and there is none");
    std::vector<const Names*> terms;
    for (int i = 0; i < graph_.field_count(); ++i) {
        if (fields_[i].family == families.begin()->second) terms.push_back(names_for(i, outer));
    }
    return terms;
}

void KeyReader::fail(const KeyError& error) {
    if (!first_error_) first_error_ = error;
    throw KeyError(*first_error_);
}

Value KeyReader::value(const std::string& key, const std::string& text, int field, int other) {
    if (other != nobody) other_members_[other]["j"] = number_of_member(graph_, fields_[other], other);
    const Names* outer = other == nobody ? nullptr : &other_members_[other];
    const bool is_member = field != nobody && fields_[field].family != nullptr;
    try {
        return parser_.read(text, is_member ? names_for(field, outer) : outer);
    } catch (const InputError& error) {
        fail({key, error.what()});
    }
}

Expression KeyReader::number(const std::string& key, const std::string& text, int field, int other) {
    const Value read = value(key, text, field, other);
    if (read.is_vector()) fail({key, vector_for_number});
    return read.parts[0];
}

Vector KeyReader::vector(const std::string& key, const std::string& text) {
    const Value read = value(key, text);
    if (!read.is_vector()) fail({key, number_for_vector});
    return {read.parts[0], read.parts[1], read.parts[2]};
}

std::optional<Formula> KeyReader::uniform(const std::string& text, int field, int other) {
    Names own;
    for (const auto& [name, member] : {std::pair("i", field), {"j", other}}) {
        if (member != nobody && fields_[member].family != nullptr && !graph_.sparse.holds(member))
            own[name] = scratch_.constant(fields_[member].number);
    }
    try {
        return scratch_.extract(Parser(uniform_language_).read_number(text, &own));
    } catch (const InputError&) {
        return std::nullopt;
    }
}

PlaceFormula KeyReader::read_surface() {
    PlaceFormula read = of_place("grid.surface", scenario_.surface);
    if (read.formula.symbol_count() > EquationSystem::coordinates + scenario_.value_count() + 1) return read;
    surface_ = read.formula;
    project(language_, {graph_.coordinate(0), graph_.coordinate(1), graph_.coordinate(2)},
            graph_.field_count());
    return read;
}

void KeyReader::project(Language& language, const Vector& place, int first) const {
    Graph& graph = language.graph;
    std::vector<Expression> symbols(place.begin(), place.end());
    for (int i = 0; i <= scenario_.value_count(); ++i) symbols.push_back(graph.symbol(first + i));
    Vector slope;
    for (int axis = 0; axis < 3; ++axis)
        slope.at(axis) = graph.insert(surface_.value().derivative(axis), symbols);
    const Expression share = graph.insert(surface_.value(), symbols) /
                             (slope[0] * slope[0] + slope[1] * slope[1] + slope[2] * slope[2]);
    for (int axis = 0; axis < 3; ++axis) {
        Expression& named = language.names[std::string(1, "xyz"[axis])];
        if (named == place.at(axis)) named = named - (share * slope.at(axis)).with(Op::finite);
    }
}

PlaceFormula KeyReader::of_place(const std::string& key, const std::string& text, int field) {
    const RunField own = field == nobody ? RunField() : fields_[field];
    Graph graph;
    Names coordinates;
    for (int axis = 0; axis < 3; ++axis) {
        // With stencils, a velocity is kept for the upper face.
        const double shift = axis == own.axis && !graph_.is_spectral() ? graph_.grid().spacing(axis) / 2 : 0;
        coordinates.emplace(std::string(1, "xyz"[axis]), shift + graph.symbol(axis));
    }
    Language language = pointwise_language(graph, EquationSystem::coordinates);
    language.names.merge(coordinates);
    if (surface_)
        project(language, {graph.symbol(0), graph.symbol(1), graph.symbol(2)}, EquationSystem::coordinates);
    const int first_random = EquationSystem::coordinates + scenario_.value_count() + 1;
    int next = first_random;
    PlaceFormula found;
    language.allow_random([&](const Arguments& call, int which) {
        if (is_shared(call)) {
            const PlaceFormula::Draw fresh{field, next - first_random};
            found.shared[next] = draws_.try_emplace({call.definition, call.call, which}, fresh).first->second;
        }
        return graph.symbol(next++);
    });
    for (std::size_t i = 0; i < scenario_.maps.size(); ++i) {
        language.names.erase(scenario_.maps[i].name);
        language.computed[scenario_.maps[i].name] = [&, i] {
            found.maps[next] = i;
            return Value(graph.symbol(next++));
        };
    }
    const char* reason =
        "belongs in the equations. Here a formula may use x, y, z, the parameters, the maps, noise() and "
        "normal()";
    for (const auto& function : language_.functions) language.misplaced[function.first + "()"] = reason;
    for (const Field& each : scenario_.fields)
        language.misplaced[each.name] = std::string("is a field, and ") + reason;
    language.misplaced["voronoi()"] = language_.misplaced.at("voronoi()");
    if (own.family != nullptr) {
        if (own.family->is_sparse()) {
            language.misplaced["i"] =
                "has no place in the start of a sparse family. Use voronoi(), or a map of labels";
        } else {
            language.names["i"] = graph.constant(own.number);
        }
        language.functions["voronoi"] = {
            1, 1, [&](const Arguments& arguments) {
                found.tessellations[next] = graph.extract(arguments.number(0));
                // The count stays in the formula, so that a new one is seen to change the start.
                return graph.intern({Op::when, arguments.number(0).number, graph.symbol(next++).number});
            }};
    }
    try {
        const Value read = Parser(language).read(text);
        if (read.is_vector() != (own.axis >= 0))
            throw InputError(read.is_vector() ? vector_for_number : number_for_vector);
        found.formula = graph.extract(read.parts[std::max(own.axis, 0)]);
        return found;
    } catch (const InputError& error) {
        throw KeyError(key, error.what());
    }
}

}  // namespace spinodal

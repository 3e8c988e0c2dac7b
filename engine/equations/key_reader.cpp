#include "engine/equations/key_reader.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "engine/equations/operators.hpp"
#include "engine/scenario/keys.hpp"
#include "engine/text/spelling.hpp"

namespace spinodal {
namespace {

std::map<std::string, std::string> definitions_of(const Scenario& scenario) {
    std::map<std::string, std::string> all;
    for (const Definition& definition : scenario.definitions)
        all.emplace(definition.name, definition.formula);
    if (std::ranges::all_of(scenario.parameters, &std::string::empty, &Parameter::schedule)) return all;

    // A parameter whose formula leads to a coordinate differs from place to place.
    std::map<std::string, std::string> unplaced = all;
    for (const Parameter& parameter : scenario.parameters)
        unplaced.emplace(parameter.name, parameter.schedule);
    std::vector<std::string> placed{"x", "y", "z"};
    std::erase_if(placed, [&](const std::string& name) {
        return unplaced.contains(name) || std::ranges::count(scenario.fields, name, &Field::name) > 0;
    });
    for (std::size_t i = 0; i < placed.size(); ++i) {
        std::erase_if(unplaced, [&](const auto& entry) {
            if (!mentions(entry.second, placed[i])) return false;
            all.insert(entry);
            placed.push_back(entry.first);
            return true;
        });
    }
    return all;
}

Function of_field(const KeyReader::OfField& answer) {
    return {1, 1, [=](const Arguments& arguments) {
                const Expression field = arguments.number(0);
                if (!graph_of(field).is(field, Symbol::Kind::field))
                    throw InputError(fmt::format("{}() takes the name of a field", arguments.function));
                return answer(field.node().symbol);
            }};
}

}  // namespace

KeyReader::KeyReader(const Scenario& scenario, OperatorGraph& graph, const OfField& potential,
                     const OfField& rate)
    : scenario_(scenario),
      definitions_(definitions_of(scenario)),
      language_(whole_language(graph, potential, rate)),
      parser_(language_),
      uniform_language_(pointwise_language(scratch_, graph.field_count())) {
    for (const Field& field : scenario.fields) uniform_language_.names.erase(field.name);
    if (!scenario.definitions.empty()) check_definitions(graph);
}

Language KeyReader::pointwise_language(Graph& graph, int first) const {
    Language language(graph);
    // Users' names come later, so that a parameter or a field named t hides the time.
    language.names["t"] = graph.symbol(first + static_cast<int>(scenario_.parameters.size()) + 1);
    for (const Parameter& parameter : scenario_.parameters)
        language.names[parameter.name] = graph.symbol(first++);
    language.definitions = definitions_;
    return language;
}

Language KeyReader::whole_language(OperatorGraph& graph, const OfField& potential,
                                   const OfField& rate) const {
    Language language = pointwise_language(graph, graph.field_count());
    for (int axis = 0; axis < 3; ++axis)
        language.names.emplace(std::string(1, "xyz"[axis]), graph.coordinate(axis));
    for (int i = 0; i < graph.field_count(); ++i) language.names[scenario_.fields[i].name] = graph.field(i);
    add_operators(language, graph);
    language.functions["mu"] = of_field(potential);
    language.functions["rate"] = of_field(rate);
    for (const auto& wave : language.functions["filter"].second_names)
        language.misplaced[wave.first] =
            "is a wavenumber only in the second value of filter(). For another use, add it to the parameters";
    language.advice = (graph.field_count() == 1 ? "The only field is " : "The fields are ") +
                      listed(scenario_.field_names()) + "; a new name belongs in the parameters";
    return language;
}

void KeyReader::check_definitions(OperatorGraph scratch) const {
    const auto field = [&](int number) { return scratch.field(number); };
    Language anything = whole_language(scratch, field, field);
    anything.allow_random([&] { return scratch.field(0); });
    anything.names.merge(Names(anything.functions["filter"].second_names));
    for (const Definition& definition : scenario_.definitions) {
        try {
            Parser(anything).read(definition.formula);
        } catch (const InputError& error) {
            throw KeyError(definition_key(definition), error.what());
        }
    }
}

Value KeyReader::value(const std::string& key, const std::string& text) {
    try {
        return parser_.read(text);
    } catch (const InputError& error) {
        if (!first_error_) first_error_.emplace(key, error.what());
        throw KeyError(*first_error_);
    }
}

Expression KeyReader::number(const std::string& key, const std::string& text) {
    const Value read = value(key, text);
    if (!read.is_vector()) return read.parts[0];
    first_error_.emplace(key, vector_for_number);
    throw KeyError(*first_error_);
}

std::optional<Formula> KeyReader::uniform(const std::string& text) {
    try {
        return scratch_.extract(Parser(uniform_language_).read_number(text));
    } catch (const InputError&) {
        return std::nullopt;
    }
}

Formula KeyReader::of_place(const std::string& key, const std::string& text) const {
    Graph graph;
    Names coordinates;
    for (int axis = 0; axis < 3; ++axis) coordinates.emplace(std::string(1, "xyz"[axis]), graph.symbol(axis));
    Language language = pointwise_language(graph, EquationSystem::coordinates);
    language.names.merge(coordinates);
    int next = EquationSystem::coordinates + static_cast<int>(scenario_.parameters.size()) + 2;
    language.allow_random([&] { return graph.symbol(next++); });
    const char* reason =
        "belongs in the equations. Here a formula may use x, y, z, the parameters, noise() and normal()";
    for (const auto& function : language_.functions) language.misplaced[function.first + "()"] = reason;
    for (const Field& field : scenario_.fields)
        language.misplaced[field.name] = std::string("is a field, and ") + reason;
    try {
        return graph.extract(Parser(language).read_number(text));
    } catch (const InputError& error) {
        throw KeyError(key, error.what());
    }
}

}  // namespace spinodal

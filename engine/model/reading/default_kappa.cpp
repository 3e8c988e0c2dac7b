#include "engine/model/reading/default_kappa.hpp"

#include "engine/model/reading/key_reader.hpp"

namespace spinodal {
namespace {

/// The tables of the fields that stand beneath a derivative in the energy; none where it cannot be read,
/// which the scenario's own check will say.
std::set<const Field*> differentiated_in_energy(const Scenario& scenario) {
    if (scenario.free_energy.empty() || scenario.fields.empty() ||
        scenario.field_count() > Scenario::most_fields)
        return {};
    // On three axes no derivative is 0, so the answer does not depend on the grid.
    OperatorGraph graph({.axes = 3, .size = {3, 3, 3}}, false, 0, scenario.field_names(),
                        std::vector<std::string>(scenario.value_count() + 1));
    Walls walls(graph);
    std::vector<Expression> operands;
    try {
        KeyReader keys(scenario, graph, walls, KeyReader::stand_ins(graph));
        for (const Expression node : nodes_under({keys.number("", scenario.free_energy)})) {
            if (is_derivative(node) || is_operator(node, Operator::laplacian)) operands.push_back(node.a());
        }
    } catch (const InputError&) {
        return {};
    }
    const std::vector<RunField> fields = scenario.run_fields();
    std::set<const Field*> tables;
    for (const Expression node : nodes_under(operands)) {
        if (graph.is(node, Symbol::Kind::field)) tables.insert(fields[node.node().symbol].table);
    }
    return tables;
}

}  // namespace

std::vector<std::string> default_kappas(const Scenario& scenario) {
    const std::set<const Field*> differentiated = differentiated_in_energy(scenario);
    std::vector<std::string> kappas;
    kappas.reserve(scenario.fields.size());
    for (const Field& field : scenario.fields)
        kappas.emplace_back(field.is_gradient_flow() && !differentiated.contains(&field) ? "1" : "0");
    return kappas;
}

}  // namespace spinodal

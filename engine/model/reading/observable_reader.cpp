// How a SystemReader reads the measures and the outputs, and gives their fluxes the meaning that the
// equations have.

#include "engine/compiler/graph/calculus.hpp"
#include "engine/compiler/lowering/layers.hpp"
#include "engine/model/equations/start_samples.hpp"
#include "engine/model/physics/operators.hpp"
#include "engine/model/reading/system_reader.hpp"

namespace spinodal {

using Kind = Symbol::Kind;

void SystemReader::read_observables() {
    const auto observed = [&](Expression read) {
        // These see the fields as they are shown, so a velocity among them has left its faces already.
        const Expression of_shown = substituted(without_noise(read), [&](Expression node) {
            for (int axis = 0; axis < graph_.grid().axes && system_.density && !graph_.is_spectral();
                 ++axis) {
                if (node == velocity().at(axis))
                    return graph_.rebuilt(node, kept_velocity(Kind::field).at(axis));
            }
            return Expression();
        });
        return system_.logarithms.observed(of_shown).number;
    };
    for (const Definition& measure : scenario_.measures)
        system_.measures.push_back(
            {measure.name, observed(keys_.number(measure_key(measure), measure.formula))});
    if (!scenario_.stop.empty())
        system_.stop = observed(maximum_of(keys_.number("time.stop", scenario_.stop)));
    std::vector<std::string> stored = scenario_.field_names();
    for (int axis = 0; axis < graph_.grid().axes && scenario_.flow.is_set() && fields_.back().axis < 0;
         ++axis)
        system_.outputs.push_back(
            {stored.emplace_back(std::string{'v', "xyz"[axis]}), observed(velocity().at(axis))});
    if (const Field* sparse = scenario_.sparse_family()) {
        const std::string& labels = stored.emplace_back(sparse->name + ".label");
        system_.outputs.push_back({labels, keys_.number("output.fields", labels).number});
    }
    for (const std::string& text : scenario_.output_fields) {
        const Value read = keys_.value("output.fields", text);
        if (!read.is_vector() && std::ranges::count(stored, text) == 0)
            system_.outputs.push_back({text, observed(read.parts[0])});
        for (int axis = 0; read.is_vector() && axis < graph_.grid().axes; ++axis)
            system_.outputs.push_back({text + '.' + "xyz"[axis], observed(read.parts[axis])});
    }
}

void SystemReader::share_fluxes() {
    solve_fields();
    const auto share = [&](int& node) { node = conditions_.as_transported(graph_[node]).number; };
    for (int i = 0; i < system_.field_count(); ++i) {
        if (!conditions_.is_transported(i)) share(system_.fields[i].rate);
    }
    for (auto* list : {&system_.measures, &system_.outputs}) {
        for (Observable& each : *list) share(each.node);
    }
    const auto is_rough = [&](Expression node) {
        if (!graph_.is(node, Kind::field)) return graph_.is(node, Kind::map);
        const int field = node.node().symbol;
        const FieldEquation& own = system_.fields[field];
        const bool stands_still =
            own.is_typed ? graph_[own.rate].equals(0) : own.mobility.is_absent() && !own.has_source;
        return stands_still && table(field).solve.empty() && table(field).update.empty() &&
               has_rough_start(system_, fields_[field], field);
    };
    for (const Coefficient& each : system_.stiffness)
        system_.has_sharp_stiffness |= each.varies && each.node >= 0 && jumps(graph_[each.node], is_rough);
    for (const auto& [terms, field] : flux_terms_) {
        const bool is_steep = system_.has_high_contrast && !table(field).solve.empty();
        for (const Expression form : {terms, with_solutions(terms, field)})
            note_flux_coefficients(form, graph_.field(field),
                                   is_steep ? NodeTest([](Expression) { return true; }) : is_rough);
    }
}

}  // namespace spinodal

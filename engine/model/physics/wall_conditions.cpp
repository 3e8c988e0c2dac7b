#include "engine/model/physics/wall_conditions.hpp"

#include <fmt/format.h>

#include "engine/compiler/graph/calculus.hpp"
#include "engine/model/formula/differentiation.hpp"
#include "engine/model/physics/wall_terms.hpp"
#include "engine/model/scenario/keys.hpp"

namespace spinodal {
namespace {

/// A wall as one of the Ends of that axis, and 0 where it is none.
unsigned end_of(int wall, int axis) {
    if (wall == Wall::mask) return mask_end;
    return wall / 2 == axis || axis == every_axis ? 1U << wall % 2 : 0;
}

}  // namespace

Expression WallConditions::quoted(Expression rate) {
    std::ranges::copy(flux_terms(rate), std::inserter(quoted_, quoted_.end()));
    return rate;
}

unsigned WallConditions::closed_ends(const OperatorGraph& graph, int field, int axis) const {
    unsigned ends = 0;
    for (int wall = 0; const Wall& each : fields_[field].table->walls) {
        const bool exists = wall == Wall::mask ? graph.is_masked() : graph.grid().wall.at(wall / 2);
        if (exists && !each.has(Wall::Kind::value) && (each.has(Wall::Kind::flux) || is_transported(field)))
            ends |= end_of(wall, axis);
        ++wall;
    }
    return ends;
}

Expression WallConditions::closed(Expression term, int field) const {
    OperatorGraph& graph = graph_of(term);
    const int axis = axis_of(term);
    if (is_flux_offset(term)) {
        // Where a periodic axis closes, all that leaves one end enters the other.
        const bool is_kept_in =
            closed_ends(graph, field, axis) != 0 || (is_transported(field) && graph.depends(term, on_fields));
        return is_kept_in ? graph.constant(0) : term;
    }
    if (!is_operator(term, Operator::open_divergence)) return term;
    unsigned open = ends_of(term) & ~closed_ends(graph, field, axis);
    // The shear of a fluid at a wall is no flux of the field.
    for (const Expression slope : fixed_slopes(term.a(), axis))
        open |= is_operator(slope.a(), Operator::held) ? ends_of(slope) : 0;
    return divergence_through(term.a(), axis, open, walls_.parts(graph.field(field), axis));
}

/// A slope moves the field for certain where the field is a factor of it, or where it is that of a potential
/// that is solved for.
void WallConditions::refuse_ambiguous(Expression term, int field) const {
    if (!is_operator(term, Operator::open_divergence) || !is_transported(field)) return;
    OperatorGraph& graph = graph_of(term);
    const Field& table = *fields_[field].table;
    for (const Expression slope : fixed_slopes(term.a(), axis_of(term))) {
        if (!graph.is(slope.a(), Symbol::Kind::field)) continue;
        const RunField& other = fields_[slope.a().node().symbol];
        if (!other.table->solve.empty() || holds(partial_derivative(term.a(), slope), graph.field(field)))
            continue;
        for (int wall = 0; wall < std::ssize(table.walls); ++wall) {
            if (table.walls.at(wall).is_set() || (ends_of(slope) & end_of(wall, axis_of(term))) == 0)
                continue;
            throw AmbiguousWall(
                wall_key(table, wall),
                fmt::format("is needed, since the slope of {1} drives a flux of {0} through this "
                            "wall, where {1} has a value. Set {{ flux = 0 }} to keep {0} in, or give "
                            "{0} a value there to let that flux pass",
                            fields_[field].name, other.name));
        }
    }
}

Expression WallConditions::with_closed(Expression root, const std::vector<Expression>& terms, int field) {
    std::map<Expression, Expression> changes;
    for (const Expression term : terms) {
        const Expression made = changes[term] = closed(term, field);
        if (!holds(term, graph_of(root).field(field))) continue;
        if (const auto [entry, is_new] = made_.try_emplace(term, made); entry->second != made)
            entry->second = term;
    }
    return with_atoms_replaced(
        root, [&](Expression atom) { return changes.contains(atom) ? changes[atom] : atom; });
}

Expression WallConditions::imposed(Expression terms, int field, bool is_transported) {
    OperatorGraph& graph = graph_of(terms);
    const auto holds_field = [&](Expression term) { return holds(term, graph.field(field)); };
    std::vector<Expression> fluxes = flux_terms(terms);
    if (is_transported || std::ranges::any_of(fluxes, holds_field)) transported_.insert(field);
    // In c lap(phi), the Laplacian is a number like any other.
    std::erase_if(fluxes, [&](Expression term) {
        return quoted_.contains(term) ||
               (!holds_field(term) && graph.depends(partial_derivative(terms, term), on_fields));
    });
    for (const Expression term : fluxes) refuse_ambiguous(term, field);
    return with_closed(terms, fluxes, field);
}

Expression WallConditions::imposed_on_flow(Expression descent, int field) {
    transported_.insert(field);
    return with_closed(descent, flux_terms(descent), field);
}

Expression WallConditions::as_transported(Expression root) const {
    if (std::ranges::all_of(made_, [](const auto& entry) { return entry.first == entry.second; }))
        return root;
    return substituted(root, [&](Expression node) {
        const auto found = made_.find(node);
        return found == made_.end() || found->second == node ? Expression() : found->second;
    });
}

}  // namespace spinodal

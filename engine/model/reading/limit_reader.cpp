// How a SystemReader reads `bounds`, `total`, `monotone` and `update`.

#include <numeric>

#include "engine/compiler/graph/calculus.hpp"
#include "engine/compiler/lowering/symbol_matrix.hpp"
#include "engine/model/physics/constraint.hpp"
#include "engine/model/reading/indexed_names.hpp"
#include "engine/model/reading/system_reader.hpp"
#include "engine/support/text/words.hpp"

namespace spinodal {

namespace {

int direction_of(const Field& field) {
    return field.monotone.empty() ? 0 : field.monotone == "up" ? 1 : -1;
}

}  // namespace

const Limits& SystemReader::bounds(int field) {
    const auto [entry, is_new] = bounds_.try_emplace(field);
    const std::vector<std::string>& texts = table(field).bounds;
    if (!is_new || texts.empty()) return entry->second;
    const std::string key = key_of(field, "bounds");
    const auto read = [&](const std::string& text, std::string_view endless) {
        if (trimmed(text) == endless) return Expression();
        if (trimmed(text) == "inf" || trimmed(text) == "-inf")
            throw KeyError(key, "leaves no room. The least value comes first, as in [-inf, 1] or [0, inf]");
        const Expression bound = keys_.number(key, text, field);
        refuse_noise(key, bound);
        if (bound.node().op == Op::constant) system_.fields[field].fixed_bounds.push_back(bound.node().value);
        system_.descends_ &= !graph_.depends(bound, on_fields);
        return bound;
    };
    const auto [low, high] = entry->second = {read(texts[0], "-inf"), read(texts[1], "inf")};
    if (low && high)
        system_.requirements.push_back(
            {key, "has its least value above its greatest, in a share of {:.2g} of the domain",
             (low - high).with(Op::step).number, graph_.constant(0).number});
    return entry->second;
}

/// A conserved field cannot just be stopped at a bound, since its neighbours would go on sending it mass. A
/// steep potential beyond the bound stops them, and lets it stray by 1e-3 of its range or so. Users see it
/// without that.
Expression SystemReader::penalty(int field, Expression force) {
    FieldEquation& equation = system_.fields[field];
    if (equation.penalty >= 0) return graph_[equation.penalty];
    if (!bounds(field).exist()) return graph_.constant(0);
    const Freeze freeze = [&](Expression coefficient) {
        return graph_.make(Operator::typical, coefficient.with(Op::finite));
    };
    const Expression symbol =
        whole_symbol({jacobian_product(without_noise(force))}, {field}, freeze)[0][0].re;
    Expression stiffness = at_wave(symbol, 2 / graph_.spacing(0)).with(Op::abs);
    if (equation.is_typed) stiffness = stiffness * graph_.spacing(0).with(Op::power, 2);
    const Expression own =
        graph_.symbol(graph_.controls.penalty) * stiffness * bounds(field).excess(graph_.field(field));
    equation.penalty = own.number;
    return own;
}

bool SystemReader::is_conserved(int field) {
    if (!system_.fields[field].is_typed) return !system_.fields[field].order.is_absent();
    const Conservation conservation = conservation_of(free_rate(field));
    return !free_rate(field).equals(0) && conservation.leaks.empty() && !conservation.is_global;
}

std::vector<int> SystemReader::members_with_total(int field) const {
    if (table(field).total.empty()) return {field};
    std::vector<int> members(fields_[field].family->stored());
    std::iota(members.begin(), members.end(), system_.fields[field].family);
    return members;
}

/// Where the mobilities of conserved members differ, the flux that takes back their common drift.
Expression SystemReader::counterflow(int field, const std::vector<Expression>& potentials) {
    Expression flow = graph_.constant(0);
    if (table(field).total.empty() || system_.fields[field].order.value != 1) return flow;
    for (int axis = 0; axis < graph_.grid().axes; ++axis) {
        const auto mobility = [&](int member) {
            std::vector<Coefficient>& along = system_.fields[member].mobilities[0].along;
            return read_varying(along[along.size() == 1 ? 0 : axis], member).with(Op::max, 0);
        };
        Expression all = graph_.constant(0);
        for (const int member : members_with_total(field)) all = all + mobility(member);
        Expression flux = graph_.constant(0);
        for (const int member : members_with_total(field))
            flux = flux + (mobility(field) * mobility(member) / all).with(Op::finite) *
                              walls_.gradient(potentials[member], axis);
        if (graph_.depends(all, on_cell)) flow = flow - walls_.divergence(flux, axis);
    }
    return flow;
}

/// A member's share in making up the total: its mobility, unless that varies within a flux.
Expression SystemReader::weight(int field) {
    const FieldEquation& equation = system_.fields[field];
    const bool has_mobility = !equation.is_typed && !(is_conserved(field) && equation.varying_mobility);
    const Expression own =
        has_mobility ? graph_[equation.mobilities[0].along[0].node].with(Op::max, 0) : graph_.constant(1);
    return occupied(field) * own;
}

Expression SystemReader::occupied(int field) {
    return graph_.sparse.holds(field) ? number_of_member(graph_, fields_[field], field).with(Op::step)
                                      : graph_.constant(1);
}

/// Sets the rates of that field, and of any others that share a total with it.
void SystemReader::limit_rates(int field) {
    const std::vector<int> members = members_with_total(field);
    std::vector<Expression> rates;
    std::vector<Limits> limits;
    std::vector<Expression> weights;
    for (const int i : members) {
        Expression own = occupied(i).with(Op::when, without_noise(free_rate(i)));
        FieldEquation& equation = system_.fields[i];
        if (equation.is_typed) equation.conservation = conservation_of(free_rate(i));
        const bool is_held = is_conserved(i);
        if (is_held && !table(i).monotone.empty())
            throw KeyError(key_of(i, "monotone"),
                           "a conserved field cannot rise in one place without falling in another. Choose "
                           "order = 0, or remove this key");
        if (is_held && equation.is_typed)
            own = own + graph_.laplacian(graph_.make(Operator::held, penalty(i, own)));
        limits.push_back(is_held || own.equals(0)
                             ? Limits()
                             : limits_of_rate(graph_.field(i), bounds(i), direction_of(table(i))));
        rates.push_back(own);
        weights.push_back(weight(i));
        equation.only_relaxes = false;
    }
    if (members.size() > 1) {
        rates = with_total(rates, limits, weights, graph_.constant(0));
    } else if (const Conservation& conservation = system_.fields[field].conservation;
               conservation.is_global && conservation.leaks.empty()) {
        rates[0] = limited_without_mean(rates[0], limits[0]);
    } else {
        rates[0] = limits[0].clamp(rates[0]);
    }
    for (std::size_t i = 0; const int member : members) {
        const Expression noise = tangent(free_rate(member), [&](Expression symbol) {
            return graph_.depends(symbol, on_noise) ? symbol : Expression();
        });
        system_.fields[member].rate = (rates[i++] + noise).number;
    }
    system_.is_plain = false;
    system_.descends_ &=
        graph_.sparse.count == 0 && !system_.has_penalties() &&
        (members.size() == 1 || !is_conserved(field) || !system_.fields[field].varying_mobility);
}

/// What the state keeps of that field, and of any others that share a total with it.
void SystemReader::limit_values(int field) {
    const std::vector<int> members = members_with_total(field);
    const bool is_held = is_conserved(field);
    std::vector<Expression> values;
    std::vector<Limits> limits;
    std::vector<Expression> weights;
    for (const int i : members) {
        Limits own = bounds(i);
        const Expression before = graph_.find(Symbol::Kind::direction, i);
        // Where a bound moves past the value before, the bound wins.
        if (const int direction = direction_of(table(i)); direction != 0)
            (direction > 0 ? own.low : own.high) = bounds(i).clamp(before);
        values.push_back(graph_.field(i));
        limits.push_back(own);
        weights.push_back(occupied(i));
    }
    if (is_held && system_.has_penalties()) {
        const std::vector<Expression> shown = members.size() > 1
                                                  ? bounded_with_same_means(values, limits)
                                                  : std::vector{bounded_with_same_mean(values[0], limits[0])};
        for (std::size_t i = 0; const int member : members)
            system_.fields[member].shown = system_.fields[member].settled = shown[i++].number;
    }
    if (is_held) std::ranges::fill(limits, Limits());
    if (members.size() > 1) values = with_total(values, limits, weights, read_total(field));
    for (std::size_t i = 0; i < members.size() && (members.size() > 1 || limits[0].exist()); ++i) {
        FieldEquation& equation = system_.fields[members[i]];
        const bool keeps_mean =
            members.size() == 1 && equation.conservation.is_global && equation.conservation.leaks.empty();
        equation.bounded = weights[i]
                               .with(Op::when, keeps_mean ? bounded_with_same_mean(values[i], limits[i])
                                                          : limits[i].clamp(values[i]))
                               .number;
    }
}

Expression SystemReader::read_total(int field) {
    const std::string key = key_of(field, "total");
    const Expression total = keys_.number(key, table(field).total);
    refuse_noise(key, total);
    Limits sums{graph_.constant(0), graph_.constant(0)};
    for (const int i : members_with_total(field)) {
        if (table(i).total != table(field).total)
            throw KeyError(key_of(i, "total"), "must be the same for all members of a family");
        sums.low = sums.low && bounds(i).low ? sums.low + bounds(i).low : Expression();
        sums.high = sums.high && bounds(i).high ? sums.high + bounds(i).high : Expression();
    }
    system_.requirements.push_back(
        {key, "cannot be reached within the bounds of the members. It lies {:.3g} beyond their sum",
         sums.excess(total).with(Op::abs).number, (1e-6 * total.with(Op::abs)).number});
    return total;
}

void SystemReader::read_updates() {
    for (int field = 0; field < system_.field_count(); ++field) {
        const Field& own = table(field);
        FieldEquation& equation = system_.fields[field];
        if (own.is_limited() && own.solve.empty() && members_with_total(field)[0] == field)
            limit_values(field);
        if (own.is_uniform && own.solve.empty())
            equation.settled = graph_.make(Operator::mean, graph_.field(field)).number;
        if (own.update.empty()) continue;
        const std::string key = key_of(field, "update");
        const Expression value = keys_.number(key, own.update, field);
        refuse_noise(key, value);
        require_uniform(field, key, value);
        equation.updated = occupied(field).with(Op::when, system_.logarithms.observed(value)).number;
    }
}

void SystemReader::require_uniform(int field, const std::string& key, Expression value) {
    if (table(field).is_uniform && graph_.depends(value, on_cell))
        keys_.fail(
            {key, "differs from place to place, but the field is uniform. Take mean() or integral() of it"});
}

/// Where one member fills the box, another must stay at 0.
void SystemReader::require_sparse() {
    if (graph_.sparse.count == 0) return;
    std::vector<double> symbols = graph_.values;
    std::fill_n(symbols.begin(), system_.field_count(), 0.5);
    std::fill_n(symbols.begin() + graph_.sparse.first, graph_.sparse.count, 0);
    symbols[graph_.sparse.first] = symbols[graph_.controls.approach] = 1;
    OperatorGraph scratch = graph_;
    const auto rate_of = [&](int slot) {
        return std::abs(
            scratch.extract(at_rest(scratch[system_.fields[graph_.sparse.first + slot].rate]))(symbols));
    };
    if (rate_of(1) > 1e-12 * rate_of(0) || system_.is_noisy())
        throw KeyError(key_of(graph_.sparse.first, "count"),
                       "more than 128 members are only stored where they are not 0, so their equation must "
                       "leave them at 0 elsewhere, and have no noise. This one does not. Lower the count");
}

}  // namespace spinodal

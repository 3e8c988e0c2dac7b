#include "engine/compiler/schedule/schedule.hpp"

#include <algorithm>
#include <utility>

#include "engine/compiler/graph/calculus.hpp"
#include "engine/compiler/lowering/multigrid_stencil.hpp"
#include "engine/compiler/schedule/level_scheduler.hpp"
#include "engine/compiler/schedule/memory_plan.hpp"
#include "engine/compiler/schedule/tile_plan.hpp"
#include "engine/model/formula/differentiation.hpp"

namespace spinodal {
namespace {

using Kind = Symbol::Kind;
using Transform = Schedule::Transform;

/// Replaces all that is linear and spectral by loads of spectra.
class SpectralLowering {
public:
    SpectralLowering(OperatorGraph& graph, std::vector<Schedule::Spectrum>& spectra)
        : graph_(graph), spectra_(spectra), expansion_(graph, true) {}

    Expression at_points(Expression root) {
        const auto is_loaded = [&](Expression node) {
            return is_multiplier(node) || (graph_.is_spectral() && is_state_symbol(node)) ||
                   has_several_operators(node);
        };
        return rewrite(
            root,
            [&](Expression node, Expression a, Expression b) {
                return !is_loaded(node) ? graph_.rebuilt(node, a, b)
                       : is_atom(node)  ? loads(node)
                                        : of_sum(node);
            },
            is_loaded);
    }

    int as_spectrum(Expression root, unsigned odd) {
        return add_spectrum(expansion_(root, graph_.walls(), odd), odd);
    }

private:
    bool has_several_operators(Expression node) const {
        const bool is_sum = node.node().op == Op::add || node.node().op == Op::subtract;
        const auto is_operator_part = [](const auto& part) { return is_multiplier(part.first); };
        return is_sum && graph_.depends(node, on_operators) &&
               std::ranges::count_if(linear_parts(node, on_operators), is_operator_part) > 1;
    }

    /// Its operators share a load.
    Expression of_sum(Expression node) {
        Expression operators = graph_.constant(0);
        Expression rest = graph_.constant(0);
        for (const auto& [part, factor] : linear_parts(node, on_operators)) {
            Expression& own = is_multiplier(part) ? operators : rest;
            own = own + factor * part;
        }
        const Expression loaded = loads(operators);
        return loaded + at_points(rest);
    }

    /// One for each series that its terms have.
    Expression loads(Expression node) {
        if (loaded_.contains(node)) return loaded_[node];
        std::map<unsigned, SpectralSum> series;
        const SpectralSum whole = expansion_(node, 0, 0);
        for (const auto& [term, factor] : whole.terms())
            series[(term.odd ^ term.multiplier.odd_axes()) & graph_.walls()].add(term, factor);
        Expression sum = graph_.constant(0);
        for (const auto& [odd, part] : series)
            sum = sum + graph_.make(Operator::load, node, add_spectrum(part, odd));
        return loaded_[node] = sum;
    }

    int add_spectrum(const SpectralSum& sum, unsigned odd) {
        Schedule::Spectrum spectrum{{}, odd};
        const Expression zero = graph_.constant(0);
        for (const auto& [term, factor] : sum.terms()) {
            Transform source{term.source, term.odd};
            if (!is_given(source)) source.node = at_points(source.node);
            Expression scale = at_points(factor);
            // No series of cosines has a mode to give the last of the sines.
            for (int axis = 0; axis < 3; ++axis) {
                if (((odd & ~term.odd) >> axis & 1) != 0)
                    scale = scale * (1 - graph_.find(Kind::nyquist, axis));
            }
            Complex value = term.multiplier.value(graph_, graph_.walls());
            value = {at_points(value.re), at_points(value.im)};
            Complex& weight = spectrum.weights.try_emplace(source, Complex{zero, zero}).first->second;
            weight = {weight.re + scale * value.re, weight.im + scale * value.im};
        }
        spectra_.push_back(spectrum);
        return static_cast<int>(spectra_.size()) - 1;
    }

    OperatorGraph& graph_;
    std::vector<Schedule::Spectrum>& spectra_;
    SpectralExpansion expansion_;
    std::map<Expression, Expression> loaded_;
};

/// Hands the targets to a LevelScheduler, after the solves that they need.
class Planner {
public:
    Planner(Schedule& schedule, OperatorGraph& graph, const DeviceLimits& limits)
        : schedule_(schedule),
          graph_(graph),
          lowering_(graph, schedule.spectra),
          scheduler_(schedule, limits.channels),
          is_cut_(limits.slab != graph.grid().size) {}

    void plan(const Schedule::Targets& targets) {
        for (const auto* list : {&targets.results, &targets.totalled, &targets.figures}) add_solves(*list);
        ask(targets.results, phase_, targets.is_state);
        for (const Expression each : targets.totalled)
            scheduler_.ask_for_total(schedule_.totalled.emplace_back(at_points(each)));
        for (const Expression each : targets.figures)
            scheduler_.ask_for_means(schedule_.figures.emplace_back(at_points(each)));

        phase_ = schedule_.direction_phase = phases_++;
        for (int i = 0; i < graph_.field_count(); ++i)
            scheduler_.set_phase(graph_.find(Kind::direction, i), phase_);
        add_solves(targets.products);
        ask(targets.products, phase_, true);
        if (!targets.box_symbols.empty()) ask_for_box(targets.box_symbols, schedule_.box_phase = phases_++);
        scheduler_.write_steps(phases_);
    }

private:
    /// With the solutions that are known so far in place of their solves.
    Expression solved(Expression root) const {
        if (replacements_.empty()) return root;
        return rewrite(
            root,
            [&](Expression node, Expression a, Expression b) {
                return replacements_.contains(node) ? replacements_.at(node) : graph_.rebuilt(node, a, b);
            },
            [&](Expression node) { return replacements_.contains(node); });
    }

    Expression at_points(Expression root) { return lowering_.at_points(solved(root)); }

    /// The symbols may hold means of anything.
    void ask_for_box(std::vector<Expression> symbols, int phase) {
        for (Expression& symbol : symbols) symbol = at_points(symbol);
        scheduler_.ask_for_box(symbols, phase);
    }

    /// A state is in the series of a problem's `trials`, or else in cosines.
    void ask(const std::vector<Expression>& targets, int phase, bool is_state,
             const std::vector<int>& trials = {}) {
        std::vector<Expression> points;
        std::vector<int> spectra;
        for (std::size_t i = 0; i < targets.size(); ++i) {
            if (is_state && graph_.is_spectral()) {
                spectra.push_back(lowering_.as_spectrum(
                    solved(targets[i]), trials.empty() ? 0 : *given_series(graph_[trials[i]])));
            } else {
                points.push_back(at_points(targets[i]));
            }
        }
        scheduler_.ask_for_points(points, phase, is_state);
        scheduler_.ask_for_spectra(spectra, phase);
    }

    void add_solves(const std::vector<Expression>& roots) {
        for (const Expression node : nodes_under(roots)) {
            if (is_operator(node, Operator::solve) &&
                !replacements_.contains(graph_.make(Operator::part, node, 0)))
                add_solve(node);
        }
    }

    std::optional<std::vector<int>> uniform_inputs(Expression solve) const {
        if (graph_.depends(solve, on_fields | on_direction | on_noise)) return std::nullopt;
        std::vector<int> symbols;
        for (const Expression node : nodes_under({solve})) {
            if (graph_.is(node, Kind::uniform)) symbols.push_back(node.node().symbol);
        }
        return symbols;
    }

    void add_solve(Expression node) {
        Schedule::Solve solve{.problem = graph_.problems[detail_of(node)],
                              .before = phase_,
                              .slot = schedule_.solution_slot_count,
                              .has_multigrid = is_operator(node.b(), Operator::multigrid),
                              .inputs = uniform_inputs(node),
                              .stencil_inputs = uniform_inputs(node.b())};
        const std::vector<int>& trials = solve.problem.trials;
        ask(items_of(node.a().a(), trials.size()), phase_, true, trials);
        // A Jacobian's solves have the operators of the state's.
        const auto [known, is_new] = operators_.try_emplace({node.a().b(), node.b()}, phases_);
        solve.preconditioner = known->second;
        solve.product = known->second + 1;
        if (is_new) {
            phases_ += 2;
            if (solve.has_multigrid) {
                const std::size_t rows = trials.size() * multigrid_rows(graph_.grid().axes, is_cut_);
                ask(items_of(node.b().a(), rows), solve.preconditioner, true);
            } else if (!graph_.is_spectral() && !graph_.depends(node.b(), on_trial)) {
                ask_for_box(in_phase(node.b(), trials, solve.preconditioner), solve.preconditioner);
            } else {
                ask(in_phase(node.b(), trials, solve.preconditioner), solve.preconditioner, true, trials);
            }
            ask(in_phase(node.a().b(), trials, solve.product), solve.product, true, trials);
        }
        phase_ = solve.after = phases_++;
        for (int i = 0; const int trial : trials) {
            Symbol symbol = *graph_.symbol_at(graph_[trial]);
            symbol.kind = Kind::solution;
            symbol.index = schedule_.solution_slot_count++;
            scheduler_.set_phase(
                replacements_[graph_.make(Operator::part, node, i++)] = graph_.declare(symbol), phase_);
        }
        schedule_.solves.push_back(solve);
    }

    /// The items of a list, with trials of their own.
    std::vector<Expression> in_phase(Expression list, const std::vector<int>& trials, int phase) {
        for (const int trial : trials)
            scheduler_.set_phase(
                replacements_[graph_[trial]] = graph_.declare(*graph_.symbol_at(graph_[trial])), phase);
        return items_of(solved(list), trials.size());
    }

    Schedule& schedule_;
    OperatorGraph& graph_;
    SpectralLowering lowering_;
    LevelScheduler scheduler_;
    bool is_cut_;
    int phase_ = 0;
    int phases_ = 1;
    std::map<Expression, Expression> replacements_;
    std::map<std::pair<Expression, Expression>, int> operators_;
};

}  // namespace

bool is_given(const Schedule::Transform& source) {
    return given_series(source.node) == source.odd;
}

std::vector<Expression> outputs_of(const Schedule::Step& step) {
    std::vector<Expression> outputs;
    for (const auto* list : {&step.totals, &step.results, &step.stores})
        outputs.insert(outputs.end(), list->begin(), list->end());
    std::ranges::transform(step.transforms, std::back_inserter(outputs), &Schedule::Transform::node);
    return outputs;
}

Schedule::Schedule(OperatorGraph& graph, const Targets& targets, const DeviceLimits& limits)
    : dealiases(targets.dealiases), has_stencils(!graph.is_spectral()) {
    Planner(*this, graph, limits).plan(targets);
    if (has_stencils) fuse_stencil_steps(steps, limits);
    plan_memory(*this);
}

std::size_t Schedule::channels() const {
    std::size_t most = 0;
    for (const Step& step : steps)
        most = std::max({most, step.loads.size(), step.transforms.size(), step.symbols.size()});
    return most;
}

}  // namespace spinodal

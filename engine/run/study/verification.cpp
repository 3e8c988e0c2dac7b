#include "engine/run/study/verification.hpp"

#include <fmt/format.h>
#include <algorithm>
#include <random>
#include <set>

#include "engine/analysis/power_law.hpp"
#include "engine/io/results/columns.hpp"
#include "engine/run/simulation/simulation.hpp"
#include "engine/run/study/batch_run.hpp"
#include "engine/run/study/batches.hpp"
#include "engine/solver/stepping/schemes.hpp"

namespace spinodal {

namespace {

constexpr double tighter = 30;  ///< The factor on the tolerance.
constexpr double fair_error = 0.01;

using Values = std::vector<double>;

/// A run at one time: its row, and each field at the places where runs are compared.
struct Look {
    double time = 0;
    Values row;
    std::vector<Values> fields;
};
using Course = std::vector<Look>;

/// The runs are compared slot by slot, so all must start again where one has too few.
struct SlotShortage : std::exception {
    explicit SlotShortage(const Scenario& roomier) : slots(roomier.sparse_family()->stored()) {}
    int slots;
};

/// A way to do the run.
struct Variant {
    Scenario scenario;
    const char* name;
    /// An error of the run before it is this times the difference between the two, by Richardson's
    /// extrapolation.
    double gain = 1;
};

/// Linearly, round a periodic edge too.
double value_at(const Grid& grid, const Values& field, const std::array<double, 3>& place) {
    double sum = 0;
    for (int corner = 0; corner < 1 << grid.axes; ++corner) {
        std::size_t cell = 0;
        double weight = 1;
        for (int axis = grid.axes - 1; axis >= 0; --axis) {
            const auto size = static_cast<long>(grid.size.at(axis));
            const double index = (place.at(axis) - grid.coordinate(axis, 0)) / grid.spacing(axis);
            const double below = std::floor(index + 1e-9);
            const long i = std::lround(below) + (corner >> axis & 1);
            weight *= 1 - std::abs(index - static_cast<double>(i));
            cell = cell * size + (grid.wall.at(axis) ? std::clamp(i, 0L, size - 1) : (i + size) % size);
        }
        if (weight > 1e-8) sum += weight * field[cell];
    }
    return sum;
}

/// The root mean square of their difference over that of the second's variation, for the worst field.
double field_difference(const Look& a, const Look& b, const Values& scales) {
    double worst = 0;
    for (std::size_t field = 0; field < a.fields.size(); ++field) {
        double square = 0;
        double count = 0;
        for (std::size_t i = 0; i < a.fields[field].size(); ++i) {
            if (const double difference = a.fields[field][i] - b.fields[field][i];
                std::isfinite(difference)) {
                square += difference * difference;
                ++count;
            }
        }
        worst = std::fmax(worst, scales[field] > 0 ? std::sqrt(square / count) / scales[field] : 0);
    }
    return worst;
}

/// The largest deviation from its mean that each field has at any time, or its size where it is uniform.
Values scales_of(const Course& course) {
    Values scales(course[0].fields.size());
    for (const Look& look : course) {
        for (std::size_t i = 0; i < scales.size(); ++i) {
            const Estimate found = estimate_of(look.fields[i]);
            scales[i] = std::fmax(
                scales[i], std::fmax(found.error * std::sqrt(found.count), 1e-3 * std::abs(found.mean)));
        }
    }
    return scales;
}

class Verifier {
public:
    Verifier(const std::shared_ptr<Context>& context, const Scenario& scenario, const Observer& observer)
        : context_(context),
          observer_(observer),
          first_(context, scenario),
          columns_(scenario),
          names_(columns_.names()) {
        const Grid grid = grid_of(scenario);
        const std::size_t stride = grid.cells() >> 15 | 1;
        for (std::size_t cell = 0; cell < grid.cells(); cell += stride)
            places_.push_back(grid.position(cell));
    }

    Verification run() {
        const Course base = follow_freely();
        const std::array variants{Variant{first_.scenario(), "as it is"},
                                  with_shorter_steps(first_.scenario(), tighter), on_finer_grid()};
        const Course shorter = follow(variants[1], base);
        const Course finer = follow(variants[2], base);

        const Values scales = scales_of(shorter);
        found_.is_noisy = first_.model().is_noisy();
        found_.finer_grid = grid_of(variants[2].scenario).size_text();
        for (std::size_t i = 0; i < base.size(); ++i) {
            found_.times.push_back(base[i].time);
            found_.field_time_errors.push_back(variants[1].gain *
                                               field_difference(base[i], shorter[i], scales));
            found_.field_grid_errors.push_back(variants[2].gain *
                                               field_difference(shorter[i], finer[i], scales));
        }
        for (std::size_t i = 0; i < base.size() && found_.field_time_errors[i] + found_.field_grid_errors[i] <
                                                       Verification::fair_field_error;
             ++i)
            found_.converged_until = base[i].time;

        // Steps that are merely too long converge. A chaotic history differs as much again.
        if (!found_.is_noisy && found_.field_time_errors.back() > 0.2) {
            const Course shortest = follow(with_shorter_steps(first_.scenario(), 10 * tighter), base);
            found_.is_chaotic = field_difference(shorter.back(), shortest.back(), scales) > 0.2;
        }
        std::array<std::vector<Course>, 3> courses{{{base}, {shorter}, {finer}}};
        for (std::int64_t seed = 1; seed < Verification::seeds && (found_.is_chaotic || found_.is_noisy);
             ++seed) {
            for (std::size_t i = 0; i < variants.size(); ++i)
                courses.at(i).push_back(follow(variants.at(i), base, seed));
        }
        compare(courses, {variants[1].gain, variants[2].gain});
        advise(variants[1].scenario);
        return found_;
    }

private:
    Look look_at(Simulation& simulation) const {
        Look look{
            simulation.clock().time(), columns_.values(RowSchedule().record(simulation).value().sample), {}};
        const Grid& grid = simulation.pipeline().grid();
        for (std::size_t field = 0; field < simulation.scenario().field_count(); ++field) {
            const Values all = simulation.fields().read(field * grid.cells(), grid.cells());
            Values& own = look.fields.emplace_back();
            for (const auto& place : places_) own.push_back(value_at(grid, all, place));
        }
        return look;
    }

    void advance(Simulation& simulation, std::int64_t steps, const char* name) {
        if (observer_.stop.stop_requested()) throw Stopped();
        batches_.advance(rows_, simulation, steps);
        simulation.check();
        if (const std::optional<Scenario> roomier = simulation.scenario_with_more_slots())
            throw SlotShortage(*roomier);
        if (reported_.seconds() < 0.1) return;
        reported_ = {};
        const double time = simulation.clock().time();
        const double share = time / simulation.scenario().end.value_or(INFINITY);
        observer_.progress({std::min((runs_ + share) / std::max(3.0, runs_ + 1.5), 1.0),
                            fmt::format("{}, t = {:g}", name, time), true});
    }

    /// The run with its own steps, seen after every so many. When it has too many looks, it drops each
    /// second.
    Course follow_freely() {
        constexpr std::size_t most_looks = 24;
        Course course{look_at(first_)};
        for (std::int64_t gap = 1, due = 1; !first_.at_end();) {
            advance(first_, due - first_.clock().step(), "as it is");
            if (first_.clock().step() < due && !first_.at_end()) continue;
            if (course.size() == most_looks) {
                for (std::size_t i = 1; i < most_looks / 2; ++i) course[i] = std::move(course[2 * i]);
                course.resize(most_looks / 2);
                gap *= 2;
            }
            course.push_back(look_at(first_));
            due += gap;
        }
        resolved_ = first_.resolved();
        warning_ = first_.warning();
        ++runs_;
        return course;
    }

    /// Seen at the times of that course.
    Course follow(const Variant& variant, const Course& times, std::int64_t other_seed = 0) {
        Scenario scenario = variant.scenario;
        scenario.seed ^= other_seed << 32;
        Simulation simulation(context_, scenario);
        if (has_random_start() && scenario.size != first_.scenario().size) {
            Scenario coarse = first_.scenario();
            coarse.seed = scenario.seed;
            first_.restart(coarse);
            simulation.continue_from(first_);
        }
        if (other_seed > 0 && !has_random_start() && !found_.is_noisy) nudge(simulation, other_seed);
        rows_ = {};
        batches_ = {};
        Course course;
        for (const Look& look : times) {
            // The last is at its own end, which time.stop may move.
            simulation.pause_at(&look == &times.back() ? std::nullopt : std::optional(look.time));
            while (!simulation.at_pause() && !simulation.at_end())
                advance(simulation, Batches::longest, variant.name);
            course.push_back(look_at(simulation));
        }
        ++runs_;
        return course;
    }

    bool has_random_start() const {
        const EquationSystem& system = first_.model();
        return std::ranges::any_of(system.fields, [&](const FieldEquation& field) {
            const std::size_t known =
                system.parameters.size() + field.initial.maps.size() + field.initial.tessellations.size();
            return std::cmp_greater(field.initial.formula.symbol_count(),
                                    EquationSystem::coordinates + known);
        });
    }

    /// Makes another start of one that has no random numbers.
    static void nudge(Simulation& simulation, std::int64_t seed) {
        std::mt19937_64 random(seed);
        Values values = simulation.fields().read();
        for (double& value : values) value *= 1 + 1e-4 * std::normal_distribution()(random);
        simulation.set_fields(values, 0, simulation.clock());
    }

    Variant with_shorter_steps(Scenario scenario, double factor) const {
        const EquationSystem& system = first_.model();
        const Scheme& scheme = scheme_of(scenario);
        const Scheme* later = later_scheme_of(scenario);
        scenario.name_order(system.graph.order());
        if (later == nullptr) scenario.scheme = scheme.name;
        double shrinking = factor / tighter > 1 ? 4 : 2;
        if (first_.is_adaptive()) {
            const double usual =
                std::min(default_tolerance(scheme, system), later != nullptr ? 3 * later->tolerance : 1);
            scenario.tolerance = scenario.tolerance.value_or(usual) / factor;
            shrinking = std::pow(factor, 1.0 / (scheme.order + 1));
        } else {
            scenario.step = resolved_.step.value() / shrinking;
            scenario.stabilizer = resolved_.stabilizer;
        }
        return {scenario, "with shorter steps", 1 / (1 - std::pow(shrinking, -scheme.order))};
    }

    Variant on_finer_grid() const {
        Scenario scenario = with_shorter_steps(first_.scenario(), tighter).scenario;
        const double ratio = scenario.size.size() < 3 ? 2 : 1.5;
        for (std::int64_t& points : scenario.size)
            points = points > 1 ? std::llround(ratio * static_cast<double>(points)) : 1;
        scenario.backend = scenario.backend == "vkfft" ? "vkfft" : "auto";
        scenario.tuning.clear();
        const int order = first_.model().graph.order();
        // A wall or a kink leaves no more than the second order.
        return {scenario, "on a finer grid", order == 0 ? 1 : 1 / (1 - std::pow(ratio, -std::min(order, 3)))};
    }

    void compare(const std::array<std::vector<Course>, 3>& courses, const std::array<double, 2>& gains) {
        static const std::set<std::string> of_effort{"step", "dt", "newton_iterations", "cg_iterations"};
        for (std::size_t column = 0; column < names_.size(); ++column) {
            if (of_effort.contains(names_[column])) continue;
            Verification::Column& own = found_.columns.emplace_back(Verification::Column{names_[column]});
            for (std::size_t look = 0; look < found_.times.size(); ++look) {
                std::array<Estimate, 3> means;
                for (std::size_t i = 0; i < means.size(); ++i) {
                    Values values;
                    for (const Course& course : courses.at(i)) values.push_back(course[look].row[column]);
                    means.at(i) = estimate_of(values);
                }
                // Means that differ by no more than chance are only known to agree so far.
                const auto error = [&](std::size_t i) {
                    const double difference = gains.at(i) * std::abs(means.at(i).mean - means.at(i + 1).mean);
                    return std::isnan(difference)
                               ? difference
                               : std::fmax(difference, std::hypot(means.at(i).error, means.at(i + 1).error));
                };
                own.values.push_back(means[0].mean);
                own.time_errors.push_back(error(0));
                own.grid_errors.push_back(error(1));
                own.spread = means[0].error * std::sqrt(means[0].count);
            }
        }
    }

    /// Whether the energy, a measure or the time of a stop errs by more than a fair share of how far it has
    /// moved.
    bool is_off(Values Verification::Column::*errors) const {
        return std::ranges::any_of(found_.columns, [&](const Verification::Column& column) {
            const bool counts = column.name == "free_energy" || column.name == "time" ||
                                std::ranges::count(resolved_.measures, column.name, &Definition::name) > 0;
            const double size = std::max(std::abs(column.values.back()),
                                         std::abs(column.values.back() - column.values.front()) / 10);
            const double chance = 2 * std::fmax(column.spread, 0) * std::sqrt(2.0 / Verification::seeds);
            return counts && (column.*errors).back() > fair_error * size + chance + 1e-12;
        });
    }

    void advise(const Scenario& shorter) {
        const bool has_one_history = !found_.is_chaotic && !found_.is_noisy;
        const auto strays = [&](const Values& errors) {
            return has_one_history && std::ranges::max(errors) > Verification::fair_field_error;
        };
        if (is_off(&Verification::Column::time_errors) || strays(found_.field_time_errors))
            found_.advice.push_back(
                shorter.tolerance
                    ? fmt::format("The steps are too long. Set time.tolerance to {:.1g}, and verify again.",
                                  *shorter.tolerance)
                    : fmt::format("The steps are too long. Set time.step to {:g} or less, and verify again.",
                                  shorter.step.value_or(0)));
        if (is_off(&Verification::Column::grid_errors) || strays(found_.field_grid_errors) ||
            warning_.find("too thin for this grid") != std::string::npos)
            found_.advice.push_back(
                fmt::format("The grid is too coarse, which distorts interfaces and may pin them. Raise "
                            "grid.size to {} in the same box, and verify again.",
                            found_.finer_grid));
    }

    const std::shared_ptr<Context>& context_;
    const Observer& observer_;
    Simulation first_;
    Columns columns_;
    std::vector<std::string> names_;
    std::vector<std::array<double, 3>> places_;
    Scenario resolved_;
    std::string warning_;
    RowSchedule rows_;
    Batches batches_;
    Stopwatch reported_;
    double runs_ = 0;
    Verification found_;
};

}  // namespace

Verification verify(const std::shared_ptr<Context>& context, Scenario scenario, const Observer& observer) {
    if (scenario.stop.empty()) scenario.end = end_of(scenario);
    for (;;) {
        try {
            return Verifier(context, scenario, observer).run();
        } catch (const SlotShortage& shortage) {
            scenario.table_for(scenario.sparse_family()->name).slot_count = shortage.slots;
        }
    }
}

}  // namespace spinodal

#include "engine/model/editing/terms.hpp"

#include <fmt/format.h>

#include <cmath>

#include "engine/model/editing/rate_formula.hpp"
#include "engine/model/equations/phases.hpp"
#include "engine/model/reading/compilation.hpp"
#include "engine/model/scenario/keys.hpp"

namespace spinodal {
namespace {

std::string rounded(double value) {
    return fmt::format("{}", std::stod(fmt::format("{:.2g}", value)));
}

/// Builds one term.
class Offer {
public:
    Offer(std::vector<Term>& terms, const Scenario& scenario, Term term)
        : term_(terms.emplace_back(std::move(term))), scenario_(scenario) {}

    /// Adds a parameter, and returns its name.
    std::string slider(const std::string& wanted, double value, Range ends) {
        std::string name = free_name(scenario_, wanted);
        set("parameters." + name,
            fmt::format(R"({{ value = {}, min = {}, max = {}, help = "{}" }})", rounded(value),
                        rounded(ends.low), rounded(ends.high), term_.help));
        return name;
    }
    std::string slider(const std::string& wanted, double value) {
        return slider(wanted, value, {0, 4 * value});
    }

    void set(const std::string& key, const std::string& text) { term_.edits.emplace_back(key, text); }

private:
    Term& term_;
    const Scenario& scenario_;
};

/// The terms of one field. Their strengths come from its own scales, so that they suit any units.
class FieldTerms {
public:
    FieldTerms(const Scenario& scenario, const Field& field, Range phases)
        : scenario_(scenario), field_(field), grid_(grid_of(scenario)), phases_(phases) {
        const std::vector<RunField> all = scenario.run_fields();
        const auto own = std::ranges::find(all, &field, &RunField::table);
        const int index = own == all.end() ? 0 : static_cast<int>(own - all.begin());
        const EquationSystem system = equations_of(scenario);
        const FieldEquation& equation = system.fields[index];
        const PhaseFinder finder(system, index, middle(), phases.width());
        const auto positive = [](double value, double otherwise) {
            return value > 0 && std::isfinite(value) ? value : otherwise;
        };
        curvature_ = positive(std::abs(finder.curvature(middle())), 1);
        width_ = positive(std::sqrt(equation.kappa.value / curvature_), grid_.spacing(0));
        mobility_ = positive(equation.varying_mobility ? finder.at(*equation.varying_mobility, middle())
                                                       : equation.mobility.value,
                             1);
        rate_ = field.is_gradient_flow() ? mobility_ * curvature_ / std::pow(width_, 2 * equation.order.value)
                                         : positive(100 / scenario.end.value_or(100), 1);
    }

    std::vector<Term> list() && {
        if (!field_.solve.empty()) {
            add_walls();
            return std::move(terms_);
        }
        add_noise();
        add_reaction();
        add_flow();
        add_walls();
        add_energies();
        add_load();
        add_transport();
        return std::move(terms_);
    }

private:
    double middle() const { return (phases_.low + phases_.high) / 2; }
    std::string key(const char* name) const { return field_key(field_, name); }
    /// "(c - 0.5)", or "c".
    std::string deviation() const {
        if (std::abs(middle()) < 0.01 * phases_.width()) return field_.name;
        return fmt::format("({} {} {})", field_.name, middle() > 0 ? '-' : '+', rounded(std::abs(middle())));
    }
    Offer offer(const char* name, const char* title, const char* help) {
        return {terms_, scenario_, {name, title, help, {}}};
    }

    void add_noise() {
        if (field_.kT != "0") return;
        const double volume = grid_.volume() / static_cast<double>(grid_.cells());
        const double variance = 0.0025 * phases_.width() * phases_.width() * volume;
        Offer term = offer("noise", "Noise", "Random kicks, which let a metastable mixture nucleate.");
        if (field_.is_gradient_flow()) {
            term.set(key("kT"), term.slider("kT", variance * curvature_));
        } else {
            const std::string amplitude = term.slider("amplitude", 0.2 * std::sqrt(variance * rate_));
            term.set(key("rate"), field_.rate + " + " + amplitude + " * white()");
        }
        term.set("time.tolerance", "");
        if (scenario_.scheme != "semi-implicit") term.set("time.scheme", "auto");
    }

    void add_reaction() {
        if (!field_.source.empty()) return;
        Offer term =
            offer("reaction", "Reaction", "Turns each phase into the other, which stops the coarsening.");
        const std::string decay = term.slider("reaction", 0.02 * rate_) + " * " + deviation();
        field_.is_gradient_flow() ? term.set(key("source"), '-' + decay)
                                  : term.set(key("rate"), field_.rate + " - " + decay);
    }

    void add_flow() {
        if (grid_.axes < 2) return;
        const double viscosity = 0.5 * std::pow(phases_.width() * width_, 2) / mobility_;
        if (!scenario_.flow.is_set()) {
            Offer term = offer("flow", "Flow", "The mixture is a fluid, which its interfaces pull along.");
            term.set("flow.viscosity", term.slider("viscosity", viscosity, {viscosity / 4, 20 * viscosity}));
            if (!field_.is_gradient_flow())
                term.set(key("rate"), field_.rate + " - dot(v, grad(" + field_.name + "))");
        } else if (scenario_.flow.force.empty()) {
            Offer term = offer("gravity", "Gravity", "The upper phase is the heavier, and sinks.");
            const std::string weight = term.slider("weight", 0.002 * curvature_ * phases_.width() / width_);
            term.set("flow.force", fmt::format("vector(0, {} * {})", weight, deviation()));
        }
    }

    /// Each goes to the first wall that is free, starting at the foot of the picture.
    void add_walls() {
        std::vector<std::size_t> walls{Wall::mask, 3, 2, 0, 1, 4, 5};
        const bool has_none =
            std::ranges::none_of(walls, [&](std::size_t wall) { return scenario_.touches(wall); });
        std::erase_if(walls, [&](std::size_t wall) {
            return !scenario_.touches(wall) || field_.walls.at(wall).is_set();
        });
        if (has_none) walls = {grid_.axes > 1 ? 3U : 0U};
        if (walls.empty()) return;
        const auto set = [&](Offer& term, const char* kind, const std::string& name) {
            constexpr std::array boundaries{"'no-flux'", "['periodic', 'no-flux']",
                                            "['periodic', 'no-flux', 'periodic']"};
            if (has_none) term.set("grid.boundary", boundaries.at(grid_.axes - 1));
            term.set(wall_key(field_, walls.front()), fmt::format(R"({{ {} = "{}" }})", kind, name));
        };
        if (!scenario_.free_energy.empty() && field_.solve.empty()) {
            Offer term = offer("wetting", "Wetting",
                               "A wall that prefers one phase, at this contact angle in degrees.");
            set(term, "angle", term.slider("angle", 60, {20, 160}));
        }
        Offer fixed = offer("wall_value", "Value on a wall", "Holds the field at this value on a wall.");
        set(fixed, "value", fixed.slider("wall_value", phases_.high, phases_));
        Offer open = offer("wall_flux", "Flux through a wall",
                           "What flows in through a wall, for each area and time.");
        const double flux = 0.002 * phases_.width() * width_ * rate_;
        set(open, "flux", open.slider("inflow", flux, {-4 * flux, 4 * flux}));
    }

    void add_energies() {
        if (scenario_.free_energy.empty()) return;
        if (field_.misfit == Field().misfit) {
            Offer term = offer("elasticity", "Elasticity",
                               "The phases have different lattice spacings, so strain lines them up.");
            term.set(key("misfit"),
                     term.slider("misfit", 0.05 / phases_.width(), {0, 0.08 / phases_.width()}));
            const double unit = curvature_ * phases_.width() * phases_.width() / 4;
            for (const auto& [name, value] : {std::pair("c11", 250), {"c12", 150}, {"c44", 150}}) {
                if (!scenario_.elasticity.is_set())
                    term.set(std::string("elasticity.") + name, rounded(value * unit));
            }
        }
        if (field_.long_range == "0") {
            Offer term = offer("long_range", "Long-range repulsion",
                               "Large domains cost energy, as in a block copolymer.");
            term.set(key("long_range"), term.slider("sigma", 0.05 * curvature_ / (width_ * width_)));
        }
    }

    /// A load moves matter only where the phases differ in stiffness, so it brings that too.
    void add_load() {
        const Elasticity& elastic = scenario_.elasticity;
        if (field_.misfit == Field().misfit || elastic.stress.is_set() || elastic.strain.is_set() ||
            grid_.axes < 2)
            return;
        const double stiffness = 250 * curvature_ * phases_.width() * phases_.width() / 4;
        Offer term =
            offer("load", "Load", "A stress along x, which lines up phases that differ in stiffness.");
        term.set("elasticity.stress",
                 fmt::format(R"(["{}", 0, 0{}])",
                             term.slider("load", 0.012 * stiffness, {-0.02 * stiffness, 0.02 * stiffness}),
                             grid_.axes == 3 ? ", 0, 0, 0" : ""));
        if (std::ranges::any_of(equations_of(scenario_).stiffness, &Coefficient::varies)) return;
        const std::string factor = fmt::format(
            " * (1 + {} * {})", term.slider("contrast", 0.4 / phases_.width(), {0, 0.8 / phases_.width()}),
            deviation());
        for (const auto& [name, text] :
             {std::pair("c11", elastic.c11), {"c12", elastic.c12}, {"c44", elastic.c44}})
            term.set(std::string("elasticity.") + name, as_factor(text) + factor);
    }

    void add_transport() {
        if (!field_.is_gradient_flow() || field_.order != "1") return;
        Offer local = offer("allen_cahn", "No conservation",
                            "Allen-Cahn: the field changes in place, and its mean may drift.");
        local.set(key("order"), "0");
        Offer far = offer("fractional", "Fractional diffusion",
                          "Long jumps, between Allen-Cahn at 0 and Cahn-Hilliard at 1.");
        far.set(key("order"), far.slider("s", 0.5, {0.05, 1}));
        if (!field_.mobility.is_single()) return;
        Offer slow = offer("surface_diffusion", "Slow bulk diffusion",
                           "The share of the mobility that the pure phases lose.");
        const std::string half = rounded(phases_.width() / 2);
        slow.set(key("mobility"),
                 fmt::format("{}(1 - {} * min(1, {}^2))",
                             field_.mobility.formula == "1" ? "" : as_factor(field_.mobility.formula) + " * ",
                             slow.slider("slowing", 0.9, {0, 0.99}),
                             half == "1" ? deviation() : '(' + deviation() + " / " + half + ')'));
    }

    const Scenario& scenario_;
    const Field& field_;
    Grid grid_;
    Range phases_;
    double curvature_;  ///< |f″| between the phases.
    double width_;      ///< Of an interface.
    double mobility_;
    double rate_;  ///< At which a pattern grows.
    std::vector<Term> terms_;
};

}  // namespace

std::vector<Term> missing_terms(const Scenario& scenario, const Field& field, Range phases) {
    return FieldTerms(scenario, field, phases).list();
}

std::vector<Term> missing_terms(const Scenario& scenario) {
    std::vector<Term> terms;
    const auto offer = [&](const char* name, const char* title, const char* help) {
        return Offer(terms, scenario, {name, title, help, {}});
    };
    const Grid grid = grid_of(scenario);
    const std::string first = scenario.field_names().front();
    if (scenario.free_energy.empty() && !scenario.fields.empty())
        offer("energy", "Free energy", "A double well. A rate can then use its potential, mu().")
            .set("model.free_energy", fmt::format("({}^2 - 1)^2 / 4", first));
    if (scenario.flow.is_set() && !scenario.flow.has_inertia()) {
        Offer term = offer("inertia", "Inertia", "The density of the fluid, which then obeys Navier-Stokes.");
        term.set("flow.density", term.slider("density", 1, {0.1, 10}));
    }
    if (!scenario.has_outside() && grid.axes > 1) {
        const auto middle = [&](int axis) {
            return rounded(grid.origin.at(axis) + grid.length.at(axis) / 2);
        };
        offer("mask", "Round domain", "The mixture fills a disc, whose edge nothing crosses.")
            .set("grid.mask", fmt::format("{} - sqrt((x - {})^2 + (y - {})^2)",
                                          rounded(0.45 * std::min(grid.length[0], grid.length[1])),
                                          as_factor(middle(0)), as_factor(middle(1))));
    }
    const std::string potential = free_name(scenario, "phi");
    offer("potential", "Electric potential",
          "A field that obeys Poisson's equation, for other formulas to use. The run starts again.")
        .set("fields." + potential + ".solve", fmt::format("lap({0}) = mean({1}) - {1}", potential, first));
    return terms;
}

std::string free_name(const Scenario& scenario, const std::string& wanted) {
    const auto is_taken = [&](const std::string& name) {
        return std::ranges::count(scenario.parameters, name, &Parameter::name) > 0 ||
               std::ranges::count(scenario.definitions, name, &Definition::name) > 0 ||
               std::ranges::count(scenario.fields, name, &Field::name) > 0 ||
               std::ranges::count(scenario.field_names(), name) > 0;
    };
    std::string name = wanted;
    for (int number = 2; is_taken(name); ++number) name = wanted + std::to_string(number);
    return name;
}

}  // namespace spinodal

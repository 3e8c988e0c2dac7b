#pragma once

#include "engine/solver/stepping/method.hpp"

namespace spinodal {

/// The next step is  safety · error^(−integral/p) · (the error before)^(proportional/p)  times the last,
/// where the error goes as the power p of the step (Gustafsson, ACM Trans. Math. Softw. 17, 1991).
struct StepRule {
    double safety = 0.8;
    double integral = 1;
    double proportional = 0;
    double most_growth = 1.3;
    double most_strictness = 1;  ///< See Controller::strictness().
    /// It extends the trend of shrinking steps (Gustafsson, ACM Trans. Math. Softw. 20, 1994).
    bool foresees = false;
};

/// A row of the table of schemes: a Method, what it needs, and how a Controller is to steer it.
struct Scheme {
    enum class Kind { semi_implicit, implicit, stabilised_explicit };

    std::string name;
    Kind kind = Kind::implicit;
    int order = 1;
    MethodMaker* make = nullptr;  ///< Of an implicit one.
    std::size_t states = 0;       ///< In its Memory,
    std::size_t history = 0;      ///< of which the first so many outlast a step.
    bool needs_rate = false;      ///< It cannot start without du/dt.
    /// It works its way up to a fixed step in growing parts: to keep its order, or to damp a rough start.
    bool starts_short = false;

    double tolerance = 0;  ///< The default; 0 where it takes fixed steps only.
    double cg_tolerance = 0;
    bool has_maximum_norm = false;
    StepRule rule = {};
};

const Scheme& scheme_named(std::string_view name);

/// The scheme that a scenario starts with, "auto" being decided.
const Scheme& scheme_of(const Scenario& scenario);
/// The implicit one that "auto" may change to from there, once that is cheaper. Else null.
const Scheme* later_scheme_of(const Scenario& scenario);
/// That of a scheme's adaptive steps, where the scenario names none.
double default_tolerance(const Scheme& scheme, const EquationSystem& system);

/// Whether it takes semi-implicit steps. That is quicker to find out.
bool is_semi_implicit(const Scenario& scenario);

}  // namespace spinodal

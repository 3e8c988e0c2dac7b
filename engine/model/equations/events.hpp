#pragma once

#include "engine/model/equations/equation_system.hpp"
#include "engine/model/formula/range.hpp"

namespace spinodal {

/// A step that passes over nothing that the formulas of the time do.
struct CalmStep {
    double dt = 0;
    /// The times at which the equations may be evaluated for it. They leave out the instant of a switch,
    /// where a formula may have the value of the other side.
    Range times{-INFINITY, INFINITY};
    bool ends_at_switch = false;
};

/// Looks ahead along the formulas of the time in a system's equations.
///
/// A pulse, a bump or a switch arises only where the argument of some function passes a special stretch: 0
/// for step() and abs(), the flank of a tanh, the top of an exp. So this watches each such argument, and
/// bounds it over a step by interval arithmetic, which misses nothing however short. Fields count as uniform.
class Events {
public:
    Events() = default;
    /// `means` has the value of each field.
    Events(const EquationSystem& system, std::span<const double> means);

    /// Up to dt from that time. A step with an error estimate need only see what happens. The parts of a
    /// `fixed_step` must resolve it.
    CalmStep limit(double time, double dt, std::optional<double> fixed_step = std::nullopt);

private:
    struct Watch {
        Op op = Op::step;  ///< `step` for any switch at 0, and `divide` for any pole there.
        Formula argument;
        Formula slope;  ///< Its derivative by the time.
        bool is_uniform = true;

        bool switches() const { return op == Op::step || op == Op::floor; }
    };

    /// These work on the cells whose indices `symbols_` holds.
    void search_cells();
    bool may_be_eventful();
    void shorten_for_smooth_parts(bool everywhere);
    /// Two switches within `reach` of each other make a pulse.
    void shorten_for_switches(bool everywhere, double reach);
    /// The first of the uniform watches or of all, going either way in time.
    std::optional<double> first_switch(double from, double to, bool everywhere);
    std::optional<double> first_switch(const Watch& watch, double from, double to, int& budget);
    double stride_for(const Watch& watch) const;
    Range over(const Formula& formula, double from, double to);

    std::vector<Watch> watches_;  ///< Inner ones first.
    std::vector<Range> symbols_;
    int time_symbol_ = 0;
    std::vector<int> index_symbols_;  ///< Of the axes that some watch depends on.

    /// Of the present call of limit().
    double time_ = 0;
    double reach_ = 0;    ///< The step that was asked for, or the whole of a fixed one.
    double instant_ = 0;  ///< Times that are closer than this count as one.
    double stride_ = 0;
    CalmStep step_;
};

}  // namespace spinodal

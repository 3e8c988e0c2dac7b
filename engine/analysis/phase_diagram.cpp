#include "engine/analysis/phase_diagram.hpp"

#include "engine/model/equations/phases.hpp"
#include "engine/model/reading/compilation.hpp"

namespace spinodal {
namespace {

class DiagramTracer {
public:
    DiagramTracer(const Scenario& scenario, std::size_t place, double time, const FieldFigures& field)
        : system_(equations_of(scenario)),
          place_(place),
          time_(time),
          middle_(field.mean),
          extent_(std::max(-field.min, field.max)) {}

    /// Each search starts from the middle of the last spinodal, so that it finds a narrow one too.
    std::optional<Range> spinodal_at(double value) {
        system_.parameters[place_] = value;
        system_.parameters = system_.parameters_at(time_);
        const std::optional<Range> found = finder().nearest_spinodal();
        if (!found || !(found->width() > 0)) return std::nullopt;
        middle_ = (found->low + found->high) / 2;
        extent_ = std::max(-found->low, found->high);
        return found;
    }

    void add(std::vector<PhaseDiagram::Level>& region, double value) {
        if (const std::optional<Range> spinodal = spinodal_at(value))
            region.push_back({value, *spinodal, finder().common_tangent(*spinodal)});
    }

    /// The last value with a spinodal, on the way to one without.
    double end_of_region(double inside, double outside) {
        spinodal_at(inside);
        for (int i = 0; i < 16; ++i)
            (spinodal_at((inside + outside) / 2) ? inside : outside) = (inside + outside) / 2;
        return inside;
    }

private:
    PhaseFinder finder() const { return {system_, 0, middle_, extent_}; }

    EquationSystem system_;
    std::size_t place_;
    double time_;
    double middle_;
    double extent_;
};

}  // namespace

std::vector<std::string> diagram_parameters(const Scenario& scenario) {
    std::vector<std::string> names;
    if (scenario.free_energy.empty() || std::ranges::count(scenario.run_fields(), -1, &RunField::axis) != 1)
        return names;
    const EquationSystem system = equations_of(scenario);
    if (!system.fields[0].is_conserved() && !system.fields[0].has_source) return names;
    for (int symbol = system.field_count(); const Parameter& parameter : scenario.parameters) {
        if (system.fields[0].curvature.uses(symbol++)) names.push_back(parameter.name);
    }
    return names;
}

std::optional<std::pair<Parameter, double>> mean_parameter(const Scenario& scenario) {
    const EquationSystem system = equations_of(scenario);
    for (int place = 0; const Parameter& parameter : scenario.parameters) {
        const double shift = system.mean_shift_per_unit(0, place++);
        if (shift != 0 && parameter.schedule.empty()) return std::pair(parameter, shift);
    }
    return std::nullopt;
}

PhaseDiagram phase_diagram(Scenario scenario, const std::string& parameter, Range range, double time,
                           const FieldFigures& field) {
    constexpr int parts = 16;
    constexpr int levels = 28;
    const auto own = std::ranges::find(scenario.parameters, parameter, &Parameter::name);
    const auto place = own - scenario.parameters.begin();
    own->value = equations_of(scenario).parameters_at(time).at(place);
    own->schedule.clear();
    DiagramTracer tracer(scenario, place, time, field);
    const auto value = [&](int i) { return std::lerp(range.low, range.high, 1.0 * i / parts); };
    PhaseDiagram diagram;
    for (int first = 0; first <= parts; ++first) {
        if (!tracer.spinodal_at(value(first))) continue;
        int last = first;
        while (last < parts && tracer.spinodal_at(value(last + 1))) ++last;
        const double high = last == parts ? range.high : tracer.end_of_region(value(last), value(last + 1));
        const double low = first == 0 ? range.low : tracer.end_of_region(value(first), value(first - 1));
        // The curves turn fastest at a critical point, so the levels crowd towards the ends.
        diagram.regions.emplace_back();
        for (int i = 0; i <= levels; ++i)
            tracer.add(diagram.regions.back(),
                       std::lerp(low, high, (1 - std::cos(std::numbers::pi * i / levels)) / 2));
        first = last;
    }
    return diagram;
}

}  // namespace spinodal

#include "engine/compiler/codegen/schedule_code.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "engine/compiler/schedule/targets.hpp"

namespace spinodal {
namespace {

using Step = Schedule::Step;

/// For formulas of a mode, which read nothing but means.
Printer printer_for(const Schedule& schedule, UniformTable& uniforms) {
    return Printer(uniforms, [&schedule](Expression atom) { return read_total(schedule, atom); });
}

class StepPrinter {
public:
    StepPrinter(const Schedule& schedule, UniformTable& uniforms)
        : schedule_(schedule), uniforms_(uniforms) {}

    std::string pass(const Step& step) {
        std::vector<std::string> loads;
        for (const Expression load : step.loads) {
            const Schedule::Spectrum& spectrum = schedule_.spectra[detail_of(load)];
            Printer print = printer_for(schedule_, uniforms_);
            print.add(fmt::format("const Mode mode = series_mode(place, {});", spectrum.odd));
            print.add(fmt::format("return {};", sum(print, spectrum)));
            loads.push_back(print.body());
        }
        std::vector<std::string> stores;
        for (const Schedule::Transform& transform : step.transforms) {
            stores.push_back(
                fmt::format("    const Mode mode = series_mode(place, {0});\n"
                            "    SPECTRUM(kept_modes, {1}, mode) = if_held(mode, {0}, highest, value);\n",
                            transform.odd, schedule_.mode_slots.at(transform)));
        }
        loads.emplace_back("    return 0;\n");
        stores.emplace_back();
        return function_text("cplx load_mode(Mode place, STEP_ARGUMENTS)", by_cases("place.field", loads)) +
               CellCode(schedule_, step, uniforms_).at_point("at_point") +
               function_text("void store_mode(Mode place, cplx value, STEP_ARGUMENTS)",
                             by_cases("place.field", stores));
    }

    std::string at_mode(const Step& step, const std::string& name, bool cuts_state) {
        std::string body;
        std::map<unsigned, Printer> series;
        for (int i = 0; const int number : step.spectra) {
            const Schedule::Spectrum& spectrum = schedule_.spectra[number];
            Printer& print =
                series.try_emplace(spectrum.odd, printer_for(schedule_, uniforms_)).first->second;
            print.add(fmt::format("values[{}] = {};", i++, sum(print, spectrum, true)));
        }
        for (const auto& [odd, print] : series)
            body += fmt::format("    {{\n    const Mode mode = as_series(place, {});\n{}    }}\n", odd,
                                print.body());
        if (cuts_state)
            body += "    if (!is_kept(place, highest)) FOR_FIELDS(f) SPECTRUM(state, f, place) = 0;\n";
        return function_text(fmt::format("void {}(Mode place, cplx* values, STEP_ARGUMENTS)", name), body);
    }

    /// For kernels/solver/box_pass.cl.
    std::string box_pass(const Step& step) {
        std::vector<std::string> symbols;
        std::vector<std::string> spreads;
        for (const Expression symbol : step.symbols) {
            spreads.push_back(fmt::format("    return {};\n", graph_of(symbol).depends(symbol, on_waves)));
            Printer print = printer_for(schedule_, uniforms_);
            print.add(fmt::format("return {};", print(symbol)));
            symbols.push_back(print.body());
        }
        return fmt::format("#define FIRST {}\n", step.first) +
               function_text("bool spreads(int channel)", by_cases("channel", spreads)) +
               function_text("real symbol_of(Mode mode, STEP_ARGUMENTS)", by_cases("mode.field", symbols));
    }

    /// For kernels/solver/divide.cl.
    Generated divisor() {
        OperatorGraph& graph = graph_of(schedule_.figures[0]);
        const DivisorFigures figures{schedule_.figures, static_cast<std::size_t>(graph.field_count())};
        const bool is_coupled = figures.is_coupled();
        Printer print = printer_for(schedule_, uniforms_);
        bool is_noisy = false;
        for (std::size_t i = 0; i < figures.fields; ++i) {
            for (std::size_t j = is_coupled ? 0 : i; j < (is_coupled ? figures.fields : i + 1); ++j) {
                const auto [re, im] = figures.entry(i, j);
                const std::array parts{print(re), print(im)};
                print.add(fmt::format("d->matrix[{}][{}] = (cplx)({}, {});", i, is_coupled ? j : 0, parts[0],
                                      parts[1]));
            }
            is_noisy |= !figures.variance(i).equals(0);
            print.add(fmt::format("d->variance[{}] = {};", i, print(figures.variance(i))));
            print.add(
                fmt::format("d->conserved[{}] = {};", i, print(graph.symbol(graph.controls.conserved[i]))));
        }
        Generated code =
            macros({{"DIVIDES", 1}, {"COUPLED", is_coupled ? 1 : 0}, {"MODE_NOISE", is_noisy ? 1 : 0}});
        code.files["generated/divisor.cl"] =
            function_text("void find_divisor(Divisor* d, Mode mode, STEP_ARGUMENTS)", print.body());
        return code;
    }

private:
    /// With `sparing`, a source is not read where its weight is 0, as that of the Nyquist planes mostly is.
    std::string sum(Printer& print, const Schedule::Spectrum& spectrum, bool sparing = false) const {
        std::vector<std::string> terms;
        for (const auto& [source, weight] : spectrum.weights) {
            const std::string re = print(weight.re);
            const std::string mode = mode_of(source);
            terms.push_back(!weight.im.equals(0)
                                ? fmt::format("product((cplx)({}, {}), {})", re, print(weight.im), mode)
                            : sparing ? fmt::format("({0} != 0 ? {0} * {1} : (cplx)(0, 0))", re, mode)
                                      : fmt::format("{} * {}", re, mode));
        }
        if (terms.empty()) return "(cplx)(0, 0)";
        return fmt::format("if_held(mode, {}, highest, {})", spectrum.odd, fmt::join(terms, " + "));
    }

    std::string mode_of(const Schedule::Transform& source) const {
        if (!is_given(source))
            return fmt::format("SPECTRUM(kept_modes, {}, mode)", schedule_.mode_slots.at(source));
        if (source.node.equals(1)) return "(cplx)(is_mean(mode) ? 1 : 0, 0)";
        return fmt::format("SPECTRUM({}, mode)", array_of(schedule_, source.node).text());
    }

    const Schedule& schedule_;
    UniformTable& uniforms_;
};

}  // namespace

ScheduleCode::ScheduleCode(const Schedule& schedule, const DeviceLimits& limits, bool ends_in_stage)
    : solves(schedule.solves),
      direction_phase(schedule.direction_phase),
      box_phase(schedule.box_phase),
      solution_slots(schedule.solution_slot_count),
      cell_slots(schedule.cell_slot_count),
      mode_slots(schedule.mode_slot_count),
      total_slots(schedule.total_slot_count) {
    const bool is_stepping = !schedule.figures.empty();
    StepPrinter print(schedule, uniforms);
    std::string others = ends_in_stage ? "#include \"kernels/solver/chebyshev.cl\"\n" : "";
    std::size_t widest_tile = 1;
    for (const Schedule::Step& step : schedule.steps) {
        using enum Schedule::Step::Kind;
        const std::string name = fmt::format("work_{}", steps.size());
        Step own{step.kind, step.phase};
        const CellCode cells(schedule, step, uniforms);
        for (const Expression input : cells.ghost_inputs())
            own.ghost_inputs.push_back(array_of(schedule, input));
        ghost_planes = std::max(ghost_planes, cells.ghost_planes());
        if (step.kind == pass) {
            own.pass = {PassKind::once,
                        {step.loads.size(), step.transforms.size()},
                        "kernels/solver/step_pass.cl",
                        {.files = {{"generated/step.cl", print.pass(step)}}}};
        } else if (step.kind == box) {
            own.pass = {PassKind::filter,
                        {step.symbols.size(), step.symbols.size()},
                        "kernels/solver/box_pass.cl",
                        {.files = {{"generated/step.cl", print.box_pass(step)}}}};
        } else if (step.kind == modes) {
            others += print.at_mode(step, name, schedule.dealiases && step.phase + 1 == direction_phase) +
                      fmt::format("MODES_STEP({}, {})\n", steps.size(), step.spectra.size());
            if (is_stepping && &step == &schedule.steps.back())
                others += fmt::format("DIVIDED_STEP({})\n", steps.size());
        } else if (schedule.has_stencils) {
            const TilePlan plan(step, limits);
            own.tile = plan.tile;
            own.tiles = plan.counts(limits.slab);
            widest_tile = std::max(widest_tile, plan.tile[0]);
            const bool is_stage = ends_in_stage && &step == &schedule.steps.back();
            const auto [macro, finish, ending] = step.kind == totals
                                                     ? std::array{"TILE_TOTALS", "tally_results", "Tally*"}
                                                 : is_stage ? std::array{"STAGE", "finish_stage", "Stage"}
                                                            : std::array{"TILES", "store_results", "int"};
            others +=
                cells.on_tile(name, plan, finish, ending) +
                fmt::format("{}_STEP({}, {}, {})\n", macro, steps.size(), plan.values, shape_text(plan));
        } else {
            others += cells.at_point(name) +
                      fmt::format("{}_STEP({})\n", step.kind == totals ? "TOTALS" : "POINTS", steps.size());
        }
        if (step.kind == totals) own.totals_place = schedule.total_slots.at(step.totals[0]) / 4;
        steps.push_back(own);
    }
    if (is_stepping) kernels = print.divisor();
    kernels.files["generated/steps.cl"] = others;
    kernels = kernels + macros({{"WIDEST_TILE", widest_tile}});

    const auto complete = [&](Generated& source) {
        const bool is_noisy = std::ranges::any_of(source.files, [](const auto& file) {
            return file.second.find("normal_pair") != std::string::npos;
        });
        source = source + macros({{"NOISY", is_noisy ? 1 : 0}, {"GHOST_PLANES", ghost_planes}}) +
                 Generated{.files = {{"generated/uniforms.cl", uniforms.declaration()}}};
    };
    complete(kernels);
    for (Step& step : steps) {
        if (step.pass) complete(step.pass->generated);
    }
    for (const Expression total : schedule.totalled) totalled.push_back(schedule.total_slots.at(total));
}

}  // namespace spinodal

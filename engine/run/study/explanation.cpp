#include "engine/run/study/explanation.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "engine/compiler/codegen/schedule_code.hpp"
#include "engine/compiler/graph/notation.hpp"
#include "engine/compiler/schedule/diagonal_form.hpp"
#include "engine/model/reading/compilation.hpp"
#include "engine/run/simulation/footprint.hpp"
#include "engine/run/simulation/setup.hpp"
#include "engine/run/starts/initial.hpp"
#include "engine/run/starts/outline.hpp"
#include "engine/solver/problem/space.hpp"
#include "engine/solver/stepping/schemes.hpp"

namespace spinodal {
namespace {

class Explainer {
public:
    explicit Explainer(const Scenario& scenario)
        : scenario_(scenario),
          model_(equations_of(scenario)),
          graph_(system().graph),
          notation_(system().labels),
          stepping_(is_semi_implicit(scenario) ? Stepping::semi_implicit : Stepping::implicit),
          is_explicit_(scheme_of(scenario).kind == Scheme::Kind::stabilised_explicit),
          precision_(scenario.precision == "single" ? Precision::fp32 : Precision::fp64) {}

    std::string explanation() {
        equations();
        traits();
        is_single_pass() ? single_pass() : scheduled_steps();
        heading("Memory");
        line(fmt::format("{} for {} in {} precision, besides any work area of VkFFT",
                         bytes_text(Footprint(scenario_, precision_).bytes(graph_.grid())),
                         graph_.grid().size_text(), name_of(precision_)));
        return text_.substr(1);
    }

    std::string kernels() {
        const Grid& grid = graph_.grid();
        place_macros_ =
            space_macros(grid, graph_.is_spectral(), outline_of(scenario_, system()), Slab(grid).cells());
        const std::size_t fields = scenario_.field_count();
        if (is_single_pass()) return pass(diagonal_pass(*model_.diagonal(stepping_), stepping_, fields, {}));
        ScheduleCode code(schedule(), limits(), is_explicit_);
        code.kernels.macros["CHAINED"] = "0";
        std::string text;
        for (const ScheduleCode::Step& step : code.steps) {
            if (step.pass) text += pass(*step.pass);
        }
        return text + program(ScheduleCode::kernels_path, ScheduleCode::kernels_path, fields, code.kernels);
    }

private:
    const EquationSystem& system() const { return model_.host(); }
    std::string name(std::size_t field) const { return scenario_.field_names()[field]; }
    std::string text(Expression expression) { return notation_.text(expression); }

    bool is_single_pass() const { return !is_explicit_ && model_.diagonal(stepping_) != nullptr; }
    DeviceLimits limits() const {
        return limits_of(nullptr, graph_.grid(), Slab(graph_.grid()), precision_,
                         Pipeline::usual_channels(scenario_.field_count()));
    }
    Schedule schedule() {
        return {graph_,
                is_explicit_ ? rate_targets(system(), graph_) : stepping_targets(system(), graph_, stepping_),
                limits()};
    }

    void heading(const std::string& title) { text_ += '\n' + title + '\n'; }
    void line(const std::string& words) { text_ += "  " + words + '\n'; }

    void define_names() {
        for (const std::string& definition : notation_.take_definitions()) line("  where " + definition);
    }

    void equations() {
        heading("Equations");
        for (std::size_t i = 0; const FieldEquation& field : system().fields) {
            const std::string own = name(i++);
            if (field.shown >= 0 && graph_[field.rate].equals(0)) {
                line(fmt::format("{} is solved for, as {}", own, text(graph_[field.shown])));
            } else {
                line(fmt::format("∂{}/∂t = {}{}", own, text(graph_[field.rate]),
                                 field.has_mode_noise ? " + thermal noise" : ""));
            }
        }
        if (system().has_energy()) line("F = ∫ " + text(graph_[system().energy]));
        for (const Observable& measure : system().measures)
            line(fmt::format("measure {} = mean({})", measure.name, text(graph_[measure.node])));
        define_names();
    }

    void traits() {
        heading("Traits");
        for (std::size_t i = 0; const FieldEquation& field : system().fields)
            line(fmt::format("{} is {}.", name(i++),
                             field.shown >= 0 && graph_[field.rate].equals(0) ? "solved for"
                             : field.is_conserved()                           ? "conserved"
                                                                              : "not conserved"));
        line(!system().has_energy()      ? "There is no free energy."
             : system().is_dissipative() ? "F must fall, and each step is checked for that."
                                         : "F need not fall.");
        line(fmt::format("It runs with {}, since {}.", derivatives_text(graph_.order()),
                         system().choice_of_derivatives));
        const char* solver = is_explicit_ ? ""
                             : is_single_pass()
                                 ? stepping_ == Stepping::implicit ? ", with conjugate gradients" : ""
                             : stepping_ == Stepping::implicit || system().has_stiff_walls ? ", with BiCGStab"
                                                                                           : "";
        line(fmt::format("The scheme is {}{}.", scheme_of(scenario_).name, solver));
        if (const Scheme* later = later_scheme_of(scenario_))
            line(fmt::format(
                "It changes to {} where the steps grow so long that this takes fewer evaluations.",
                later->name));
        if (is_explicit_ && system().needs_explicit_steps)
            line("It stays explicit, since a solve would spread its errors over an unstable state.");
    }

    void single_pass() {
        heading("Stiff part");
        line("Each mode has ∂û/∂t = -A (FFT(N) + L û), and L is stiff.");
        const DiagonalForm form = *diagonal_form(system(), graph_);
        for (std::size_t i = 0; const DiagonalForm::Row& row : form.rows) {
            line(fmt::format("{}: A = {}", name(i++), text(row.mobility * row.relaxation)));
            line("   L = " + text(row.symbol));
            line("   N = " + text(row.local));
            if (row.unshifted) line("   The shift keeps L from being negative.");
        }
        define_names();
        heading("Passes");
        line(fmt::format("One for each {}: {} inverse and {} forward FFT{}, with N between them.",
                         stepping_ == Stepping::implicit ? "residual and each iteration" : "step",
                         form.rows.size(), form.rows.size(), form.rows.size() > 1 ? "s" : ""));
    }

    void divisor(const Schedule& steps) {
        heading("Stiff part");
        line(stepping_ == Stepping::implicit || system().has_stiff_walls
                 ? "The preconditioner divides each mode by this matrix:"
                 : "A step divides each mode by this matrix:");
        const DivisorFigures figures{steps.figures, scenario_.field_count()};
        for (std::size_t i = 0; i < figures.fields; ++i) {
            for (std::size_t j = 0; j < figures.fields; ++j) {
                const auto [re, im] = figures.entry(i, j);
                if (re.equals(0) && im.equals(0)) continue;
                line(fmt::format("[{}, {}] = {}{}", name(i), name(j), text(re),
                                 im.equals(0) ? "" : " + i (" + text(im) + ')'));
            }
        }
        define_names();
    }

    void scheduled_steps() {
        const Schedule steps = schedule();
        if (!is_explicit_) divisor(steps);
        for (int phase = -1, number = 0; const Schedule::Step& step : steps.steps) {
            if (std::exchange(phase, step.phase) != step.phase) heading(phase_title(steps, phase));
            line(fmt::format("{}. {}", ++number, described(step)));
            define_names();
        }
    }

    static std::string phase_title(const Schedule& schedule, int phase) {
        for (const Schedule::Solve& solve : schedule.solves) {
            const std::string method = fmt::format("of {} for {}",
                                                   std::array{"conjugate gradients", "MINRES", "BiCGStab"}.at(
                                                       static_cast<int>(solve.problem.matrix)),
                                                   solve.problem.key);
            if (phase == solve.preconditioner && solve.has_multigrid)
                return "Passes for the multigrid that preconditions each iteration " + method;
            if (phase == solve.preconditioner) return "Passes that precondition each iteration " + method;
            if (phase == solve.product) return "Passes for each iteration " + method;
            if (phase == solve.after) return "Passes after the solve for " + solve.problem.key;
        }
        if (phase > 0 && phase == schedule.box_phase) return "Passes that precondition each product";
        return phase == 0 ? "Passes for the rates" : "Passes for each product with the Jacobian";
    }

    std::string described(const Schedule::Step& step) {
        if (step.kind == Schedule::Step::Kind::box)
            return "FFT over the whole box, a division, and inverse FFT";
        std::vector<std::string> parts;
        const auto add = [&](const char* what, const std::vector<Expression>& nodes) {
            std::vector<std::string> texts;
            std::ranges::transform(nodes, std::back_inserter(texts),
                                   [&](Expression node) { return text(node); });
            if (!texts.empty()) parts.push_back(fmt::format("{} {}", what, fmt::join(texts, "; ")));
        };
        std::vector<Expression> transformed;
        std::ranges::transform(step.transforms, std::back_inserter(transformed), &Schedule::Transform::node);
        add("inverse FFT of", step.loads);
        add("in local memory, on each tile:", step.locals);
        add("keep", step.stores);
        add("FFT of", transformed);
        add("total of", step.totals);
        if (!step.results.empty())
            parts.emplace_back(is_explicit_ && !graph_.is_spectral()
                                   ? "the rates and the next stage at each point"
                                   : "the result at each point");
        if (!step.spectra.empty()) parts.emplace_back("the result at each mode");
        return fmt::format("{}", fmt::join(parts, "\n     "));
    }

    std::string pass(const PassSource& source) const {
        return program(source.path, "kernels/device/fft/vkfft/pass.cl", source.channels.most(),
                       macros({{"MODE_GROUPS", 1}, {"CELL_GROUPS", 1}}) + source.wrapped(true, true));
    }

    std::string program(const std::string& title, const char* path, std::size_t fields,
                        const Generated& source) const {
        const Generated core =
            core_macros({graph_.grid(), precision_, fields}, Layout::rows_first(graph_.grid()), 1);
        return fmt::format("\n// ======== {} ========\n{}", title,
                           program_text(path, source + place_macros_ + core));
    }

    const Scenario& scenario_;
    DeviceModel model_;
    OperatorGraph graph_;
    Notation notation_;
    Stepping stepping_;
    bool is_explicit_;
    Precision precision_;
    Generated place_macros_;
    std::string text_;
};

}  // namespace

std::string explanation(const Scenario& scenario) {
    return Explainer(scenario).explanation();
}

std::string assembled_kernels(const Scenario& scenario) {
    return Explainer(scenario).kernels();
}

}  // namespace spinodal

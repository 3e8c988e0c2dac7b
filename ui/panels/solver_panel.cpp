#include "ui/panels/solver_panel.hpp"

#include "engine/model/reading/compilation.hpp"
#include "engine/solver/stepping/schemes.hpp"
#include "ui/session.hpp"
#include "ui/widgets/text.hpp"

namespace spinodal {

SolverPanel::SolverPanel(Session& session) : Form(session) {
    QLabel* in_use = plain_label();
    QLabel* rejected = plain_label();
    in_use->setObjectName("scheme_in_use");
    in_use->setToolTip("The scheme that is running.");
    rejected->setToolTip("Attempts that failed, and were repeated with a shorter step.");

    add_heading("Time stepping");
    add_key("time.scheme");
    add_key("time.tolerance");
    QWidget* stabilizer = add_key("time.stabilizer");
    add_row("In use", in_use);
    add_row("Rejected", rejected);
    add_heading("Implicit solver");
    const std::array newton{add_key("time.newton_iterations"), add_key("time.newton_tolerance")};
    const std::array cg{add_key("time.cg_iterations"), add_key("time.cg_tolerance")};
    add_heading("Output");
    for (const char* path : {"output.times", "output.every", "output.per_decade", "output.from",
                             "output.probes", "output.fields", "output.morphology", "view.timeline_memory"})
        add_key(path);
    add_heading("Analysis");
    for (const char* path : {"analysis.fit", "analysis.bulk_energy", "analysis.threshold", "analysis.phase"})
        add_key(path);

    const auto follow_scenario = [=, &session] {
        const bool implicit =
            !is_semi_implicit(session.scenario()) && session.scenario().scheme != "chebyshev";
        stabilizer->setEnabled(is_semi_implicit(session.scenario()));
        for (QWidget* editor : newton) editor->setEnabled(implicit);
        for (QWidget* editor : cg)
            editor->setEnabled(implicit ||
                               (stabilizer->isEnabled() && equations_of(session.scenario()).has_stiff_walls));
    };
    const auto follow_run = [=, &session] {
        if (const std::optional<RunStatus>& run = session.status().run) {
            in_use->setText(qt(run->scheme) +
                            (!run->resolved.has_fixed_step() ? ", adaptive" : ", fixed steps"));
            rejected->setText(
                QString(run->rejected_steps == 1 ? "%1 step" : "%1 steps").arg(run->rejected_steps));
        }
    };
    connect(&session, &Session::progressed, this, follow_run);
    connect(&session, &Session::scenario_changed, this, follow_scenario);
}

}  // namespace spinodal

#include "ui/plots/growth_pane.hpp"

#include "ui/plots/growth_chart.hpp"
#include "ui/session.hpp"

namespace spinodal {

struct GrowthPane::Drawn {
    Scenario scenario;
    QString state;
    PlotData chart;
    QElapsedTimer since;
    qint64 rest = 0;  ///< Milliseconds from one chart to the next, while the run goes on.
};

PlotData GrowthPane::gather(const WatchedRun& run, int /*pixels*/) const {
    const RunStatus& now = *run.status().run;
    QString state = QString::number(now.sample.time);
    for (const FieldFigures& field : now.sample.fields) state += QString(" %1").arg(field.mean);
    std::shared_ptr<Drawn>& drawn = drawn_[&run];
    if (drawn && drawn->scenario == now.scenario &&
        (drawn->state == state || (run.status().running && !drawn->since.hasExpired(drawn->rest))))
        return drawn->chart;
    QElapsedTimer since;
    since.start();
    drawn =
        std::make_shared<Drawn>(Drawn{now.scenario, state, growth_chart(now.scenario, now.sample), since});
    drawn->rest = std::max<qint64>(300, 30 * since.elapsed()) * static_cast<qint64>(session().run_count());
    return drawn->chart;
}

}  // namespace spinodal

#include "ui/panels/tuning_panel.hpp"

#include <QCheckBox>
#include <QComboBox>
#include <QFormLayout>
#include <QPushButton>

#include "engine/device/compute/failure.hpp"
#include "engine/device/fft/tuning.hpp"
#include "engine/run/simulation/setup.hpp"
#include "ui/session.hpp"
#include "ui/widgets/discard.hpp"
#include "ui/widgets/labels.hpp"
#include "ui/widgets/text.hpp"

namespace spinodal {
namespace {

constexpr double search_seconds = 10;

QString time_text(double seconds) {
    return seconds < 1e-3 ? number_text(1e6 * seconds, 3) + " µs" : number_text(1e3 * seconds, 3) + " ms";
}

}  // namespace

TuningPanel::TuningPanel(Session& session)
    : session_(session),
      settings_(new QFormLayout),
      time_(described(plain_label(), "step_time",
                      "The measured time of a fixed step of Cahn-Hilliard on this grid, which is one pair of "
                      "transforms.")),
      search_(described(new QPushButton("Search"), "tuning_search",
                        "Time other settings for about ten seconds, and take the fastest.")) {
    time_->setWordWrap(true);
    time_->setMinimumWidth(1);
    time_->setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Preferred);
    settings_->setVerticalSpacing(5);
    auto* column = new QVBoxLayout(this);
    column->setContentsMargins({});
    column->addLayout(settings_);
    column->addWidget(side_by_side({time_, search_}, false));
    connect(search_, &QPushButton::clicked, this, [this] { measure(true); });
    connect(&session, &Session::progressed, this, &TuningPanel::follow_status);
}

void TuningPanel::showEvent(QShowEvent* /*event*/) {
    follow_status();
}

void TuningPanel::follow_status() {
    const std::optional<RunStatus>& run = session_.status().run;
    if (!isVisible() || !run || !session_.is_settled()) return;
    const Workload workload = workload_of(run->resolved, run->device);
    const Subject now{Recipe{run->resolved.backend}.with(run->resolved.tuning), workload.grid,
                      run->resolved.precision, workload.fields, run->device.number};
    if (now != std::exchange(shown_, now)) list_settings(run->device, workload);
    if (!timed_ || timed_->first != now) measure(false);
}

void TuningPanel::list_settings(const Device& device, const Workload& workload) {
    discard_rows(*settings_);
    for (const Recipe::Choice& choice : shown_->recipe.choices(device, workload)) {
        const auto set = [this, name = choice.name](std::size_t value) {
            session_.choose_recipe(shown_->recipe.with(name + '=' + std::to_string(value)));
        };
        QWidget* control = nullptr;
        if (choice.is_switch) {
            auto* tick = new QCheckBox;
            tick->setChecked(choice.value != 0);
            connect(tick, &QCheckBox::clicked, this, [set](bool on) { set(on ? 1 : 0); });
            control = tick;
        } else {
            auto* box = new QComboBox;
            for (const std::size_t value : choice.values) {
                box->addItem(value > 0 ? QString::number(value) : choice.name == "lanes" ? "none" : "auto");
                if (value == choice.value) box->setCurrentIndex(box->count() - 1);
            }
            connect(box, &QComboBox::activated, this,
                    [set, values = choice.values](int index) { set(values.at(index)); });
            control = box;
        }
        control->setObjectName("tuning_" + qt(choice.name));
        control->setToolTip(as_rich_text(choice.help));
        settings_->addRow(plain_label(qt(choice.label)), control);
    }
}

void TuningPanel::measure(bool searches) {
    const std::optional<RunStatus>& run = session_.status().run;
    if (is_working_ || !run || !shown_) return;
    is_working_ = true;
    search_->setEnabled(false);
    time_->setText(searches ? "Searching…" : "Timing a step…");
    session_.work_aside(this, [this, searches, subject = *shown_, context = run->context.lock(),
                               workload = workload_of(run->resolved, run->device), stop = stop_.get_token()] {
        const auto seconds_of = [&](const Recipe& recipe) {
            if (stop.stop_requested()) throw InputError("Stopped.");
            return time_cycle(context, workload, recipe);
        };
        Recipe best = subject.recipe;
        double seconds = NAN;
        std::string failure;
        try {
            seconds = seconds_of(best);
            if (searches) {
                const Recipe found = search_recipes(context->device(), workload, search_seconds, seconds_of);
                if (seconds_of(found) < seconds) best = found;
            }
        } catch (const std::exception& error) {
            failure = explain(error);
        }
        return [=, this] {
            is_working_ = false;
            search_->setEnabled(true);
            const bool has_other = timed_ && timed_->first != subject && timed_->first.grid == subject.grid &&
                                   timed_->second > 0;
            time_->setText(!failure.empty()
                               ? "A step could not be timed. " + qt(failure)
                               : "A step takes " + time_text(seconds) +
                                     (searches && best == subject.recipe ? ". Nothing tried was faster."
                                      : has_other ? ", and took " + time_text(timed_->second) + " before."
                                                  : "."));
            timed_ = {subject, seconds};
            best != subject.recipe&& subject == shown_ ? session_.choose_recipe(best) : follow_status();
        };
    });
}

}  // namespace spinodal

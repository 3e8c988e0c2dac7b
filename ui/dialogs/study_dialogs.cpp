#include "ui/dialogs/study_dialogs.hpp"

#include <QDialogButtonBox>

#include "engine/device/compute/context.hpp"
#include "engine/run/study/fit.hpp"
#include "ui/file_dialogs.hpp"
#include "ui/plots/plot.hpp"
#include "ui/session.hpp"
#include "ui/widgets/labels.hpp"
#include "ui/widgets/text.hpp"

namespace spinodal {

namespace {

Plot* make_plot(const char* name) {
    auto* plot = new Plot;
    plot->setObjectName(name);
    plot->setMinimumSize(520, 260);
    return plot;
}

PlotData chart_of(const FitData& data, const std::vector<double>& predicted) {
    const FitData::Curve& curve = data.curve;
    PlotData chart{{qt(curve.x_name)},
                   {qt(curve.y_name)},
                   {{.points = {}, .name = "data", .line = Qt::NoPen}, {.points = {}, .name = "model"}}};
    for (std::size_t i = 0; i < curve.x.size(); ++i) {
        chart.curves[0].points.emplace_back(curve.x[i], data.measured[curve.first + i]);
        chart.curves[1].points.emplace_back(curve.x[i], predicted[curve.first + i]);
    }
    return chart;
}

}  // namespace

VerifyDialog::VerifyDialog(Session& session, QWidget* parent)
    : JobDialog(parent, "Verify"),
      session_(session),
      column_(add(
          "Show",
          described(new QComboBox, "verify_column",
                    "The column to draw. Its band is the errors of the steps and of the grid together."))),
      plot_(make_plot("verify_plot")) {
    add_result(plot_, 1);
    connect(column_, &QComboBox::currentIndexChanged, this, &VerifyDialog::draw);
}

JobDialog::Job VerifyDialog::make_job() {
    Scenario scenario = session_.scenario();
    if (!scenario.end && scenario.stop.empty() && session_.status().run)
        scenario.end = session_.status().run->sample.time;
    return [this, scenario, device = session_.device()](const Observer& observer) {
        return [this, scenario, found = verify(std::make_shared<Context>(device), scenario, observer)] {
            column_->clear();
            found_ = found;
            session_.set_verification(scenario, found);
            for (int i = 1; i < std::ssize(found.columns); ++i) {
                if (!std::isnan(found.columns[i].values.back()))
                    column_->addItem(qt(found.columns[i].name), i);
            }
            for (const std::string& line : found.lines()) say(qt(line));
        };
    };
}

void VerifyDialog::draw() {
    if (column_->currentIndex() < 0) return;
    const Verification::Column& column = found_.columns.at(column_->currentData().toInt());
    PlotData chart{{"time t"}, {qt(column.name)}, {{}}};
    for (std::size_t i = 0; i < found_.times.size(); ++i) {
        chart.curves[0].points.emplace_back(found_.times[i], column.values[i]);
        chart.curves[0].band.push_back(column.time_errors[i] + column.grid_errors[i]);
    }
    if (found_.converged_until < found_.times.back())
        chart.rule = {found_.converged_until, "fields converged"};
    plot_->show_data(chart);
}

FitDialog::FitDialog(Session& session, QWidget* parent)
    : JobDialog(parent, "Fit"),
      session_(session),
      data_(add_line(
          "Data", "fit_data",
          "A table of columns against time, a series of S(k), or the index.csv of a series of pictures.",
          "ask when starting")),
      keys_(add_line("Vary", "fit_keys",
                     "The parameters, tables or coefficients to find, with spaces between them.",
                     "such as kappa M")),
      plot_(make_plot("fit_plot")),
      apply_(described(buttons().addButton(QDialogButtonBox::Apply), "fit_apply",
                       "Gives the scenario the values that were found.")) {
    add_result(plot_, 1);
    apply_->setEnabled(false);
    connect(apply_, &QPushButton::clicked, this, [this] {
        try {
            Scenario fitted = session_.scenario();
            std::vector<std::string> keys;
            for (const Unknown& unknown : found_) {
                if (keys.empty() || keys.back() != unknown.key) keys.push_back(unknown.key);
            }
            // The scenario may have been edited since.
            for (const Unknown& now : unknowns_of(fitted, keys)) {
                if (const auto own = std::ranges::find(found_, now.name, &Unknown::name); own != found_.end())
                    now.set(fitted, own->value);
            }
            session_.replace(fitted, "the fit");
        } catch (const InputError& error) {
            show_error(error.what());
        }
    });
}

JobDialog::Job FitDialog::make_job() {
    std::vector<std::string> keys;
    for (const QString& key : keys_->text().split(' ', Qt::SkipEmptyParts)) keys.push_back(key.toStdString());
    unknowns_of(session_.scenario(), keys);  // For its faults.
    if (data_->text().isEmpty()) data_->setText(ask_file_to_open(this, "The data to fit", table_filter));
    if (data_->text().isEmpty()) return {};
    return [this, keys, path = data_->text().toStdString(), scenario = session_.scenario(),
            device = session_.device()](const Observer& observer) {
        const std::unique_ptr<FitData> data = read_fit_data(path, scenario);
        const auto show = [&](const std::vector<double>& predicted) {
            QMetaObject::invokeMethod(
                this, [this, chart = chart_of(*data, predicted)] { plot_->show_data(chart); });
        };
        return [this, found = fit(std::make_shared<Context>(device), scenario, *data, keys, observer, show)] {
            found_ = found.unknowns;
            apply_->setEnabled(true);
            for (const std::string& line : found.lines()) say(qt(line));
        };
    };
}

}  // namespace spinodal

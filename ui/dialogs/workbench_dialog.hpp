#pragma once

#include "engine/device/fft/recipe.hpp"
#include "engine/device/workbench/workbench.hpp"
#include "ui/dialogs/job_dialog.hpp"

class QComboBox;
class QTableWidget;

namespace spinodal {

class BarChart;
class Session;

/// Times the FFT variants on the session's device. The run stands still meanwhile.
class WorkbenchDialog : public JobDialog {
public:
    WorkbenchDialog(Session& session, QWidget* parent);

private:
    Job make_job() override;
    void finish_job() override;
    void add_choices();
    void add_results();
    void show_table();
    void show_chart();
    void export_table();
    /// The nearest thing to the fastest variant that the run can take, if any.
    std::optional<Recipe> recipe_of_winner() const;

    Session& session_;
    QComboBox* size_;
    QSpinBox* batch_;
    QComboBox* type_;
    QComboBox* precision_;
    QComboBox* figure_;
    QLabel* title_;
    BarChart* chart_;
    QTableWidget* table_;
    QPushButton* export_;
    QPushButton* use_;
    Standings standings_;
    bool paused_run_ = false;
};

}  // namespace spinodal

#pragma once

#include "ui/dialogs/job_dialog.hpp"

class QCheckBox;
class QComboBox;

namespace spinodal {

class Plot;
class Session;

/// Runs the session's scenario over values and seeds, as `spinodal sweep` does, and shows the lengths.
class SweepDialog : public JobDialog {
public:
    SweepDialog(Session& session, QWidget* parent);

private:
    Job make_job() override;
    void list_keys();

    Session& session_;
    std::array<std::pair<QComboBox*, QLineEdit*>, 2> varied_{};
    QSpinBox* seeds_;
    QLineEdit* folder_;
    QCheckBox* overwrite_;
    Plot* plot_;
};

}  // namespace spinodal

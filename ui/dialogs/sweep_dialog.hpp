#pragma once

#include "ui/dialogs/job_dialog.hpp"
#include "ui/dialogs/sweep_thumbnails.hpp"

class QCheckBox;
class QComboBox;

namespace spinodal {

class Plot;
class Session;

/// Runs the session's scenario over values and seeds, as `spinodal sweep` does, and shows each run
/// and the lengths.
class SweepDialog : public JobDialog {
public:
    SweepDialog(Session& session, SweepThumbnails::Opener open, QWidget* parent);

private:
    Job make_job() override;
    void finish_job() override;
    void list_keys();

    Session& session_;
    std::array<std::pair<QComboBox*, QLineEdit*>, 2> varied_{};
    QSpinBox* seeds_;
    QLineEdit* end_;
    QLineEdit* fit_;
    QLineEdit* folder_;
    QCheckBox* overwrite_;
    SweepThumbnails* thumbnails_;
    Plot* plot_;
};

}  // namespace spinodal

#pragma once

#include "ui/dialogs/job_dialog.hpp"

class QCheckBox;
class QComboBox;

namespace spinodal {

class Session;
class ViewGrid;

/// Films a copy of the selected run, as `spinodal movie` does, with the zoom and the camera of its view.
class MovieDialog : public JobDialog {
public:
    MovieDialog(Session& session, const ViewGrid& views, QWidget* parent);

private:
    enum Start { as_watched, afresh, from_now };

    Job make_job() override;

    Session& session_;
    const ViewGrid& views_;
    QComboBox* start_;
    QLineEdit* from_;
    QLineEdit* to_;
    QComboBox* spacing_;
    QSpinBox* frames_;
    QComboBox* kind_;
    QSpinBox* rate_;
    QSpinBox* turn_;
    QSpinBox* width_;
    QCheckBox* axes_;
    QCheckBox* scale_bar_;
};

}  // namespace spinodal

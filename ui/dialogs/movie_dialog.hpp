#pragma once

#include "ui/dialogs/figure_options.hpp"
#include "ui/dialogs/job_dialog.hpp"

class QComboBox;

namespace spinodal {

class FieldPage;
class Session;

/// Films a copy of the session's run, as `spinodal movie` does, with the look of the field's view.
class MovieDialog : public JobDialog {
public:
    MovieDialog(Session& session, const FieldPage& page, QWidget* parent);

private:
    Job make_job() override;

    Session& session_;
    const FieldPage& page_;
    QComboBox* start_;
    QLineEdit* from_;
    QLineEdit* to_;
    QComboBox* spacing_;
    QSpinBox* frames_;
    QComboBox* kind_;
    QSpinBox* rate_;
    QSpinBox* turn_;
    FigureOptions figure_;
};

}  // namespace spinodal

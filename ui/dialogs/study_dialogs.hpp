#pragma once

#include <QComboBox>
#include <QLineEdit>
#include <QPushButton>

#include "engine/run/study/fit_unknowns.hpp"
#include "engine/run/study/verification.hpp"
#include "ui/dialogs/job_dialog.hpp"

namespace spinodal {

class Plot;
class Session;

/// Repeats the scenario's run as `spinodal verify` does, and draws a column with its errors.
class VerifyDialog : public JobDialog {
public:
    VerifyDialog(Session& session, QWidget* parent);

private:
    Job make_job() override;
    void draw();

    Session& session_;
    QComboBox* column_;
    Plot* plot_;
    Verification found_;
};

/// Fits keys of the scenario to data as `spinodal fit` does, and draws the model as it comes nearer.
class FitDialog : public JobDialog {
public:
    FitDialog(Session& session, QWidget* parent);

private:
    Job make_job() override;

    Session& session_;
    QLineEdit* data_;
    QLineEdit* keys_;
    Plot* plot_;
    QPushButton* apply_;
    std::vector<Unknown> found_;
};

}  // namespace spinodal

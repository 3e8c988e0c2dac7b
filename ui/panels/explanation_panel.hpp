#pragma once

#include <QTextBrowser>
#include <QTimer>

namespace spinodal {

class Session;

/// What `spinodal explain` prints for the scenario.
class ExplanationPanel : public QTextBrowser {
public:
    explicit ExplanationPanel(Session& session);

protected:
    void showEvent(QShowEvent* event) override;

private:
    void follow_scenario();

    Session& session_;
    QTimer soon_;
};

}  // namespace spinodal

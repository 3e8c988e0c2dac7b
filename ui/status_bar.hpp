#pragma once

#include <QStatusBar>

class QLabel;

namespace spinodal {

class Session;

/// Where the run is, how fast it goes, and what it runs on.
class StatusBar : public QStatusBar {
public:
    explicit StatusBar(Session& session);

private:
    QLabel* add_field(const QString& name, const QString& help, const QString& widest);
    void follow_status();

    Session& session_;
    QLabel* state_;
    QLabel* time_;
    QLabel* step_;
    QLabel* rate_;
    QLabel* device_;
};

}  // namespace spinodal

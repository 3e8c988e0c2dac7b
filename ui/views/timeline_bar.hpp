#pragma once

#include <QWidget>

class QLabel;
class QSlider;
class QToolButton;

namespace spinodal {

class Session;

/// A slider over the snapshots that the engine has kept. It pauses the run and takes it there.
class TimelineBar : public QWidget {
public:
    explicit TimelineBar(Session& session);

private:
    void follow_status();

    Session& session_;
    QSlider* slider_;
    QLabel* place_;
    QToolButton* cure_;
};

}  // namespace spinodal

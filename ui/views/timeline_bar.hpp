#pragma once

#include <QWidget>

class QLabel;
class QToolButton;

namespace spinodal {

class Session;

/// A slider over the snapshots that the engine has kept, with their times and a mark for each event. It
/// pauses the run and takes it there. Its button replays the run.
class TimelineBar : public QWidget {
public:
    explicit TimelineBar(Session& session);

private:
    class Slider;

    void go_to(int place);
    void follow_status();

    Session& session_;
    QToolButton* play_;
    Slider* slider_;
    QLabel* place_;
    QToolButton* cure_;
    /// While a replay makes the run anew, the slider keeps the times that it had.
    bool is_frozen_ = false;
};

}  // namespace spinodal

#pragma once

#include <QElapsedTimer>
#include <QTimer>
#include <QWidget>

namespace spinodal {

class Session;

/// Lies over the top of its parent while kernels are built, and counts the seconds. A driver tells nothing of
/// how far it has got.
class BuildNotice : public QWidget {
public:
    BuildNotice(Session& session, QWidget* parent);

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    void tick();

    Session& session_;
    QTimer timer_;
    QElapsedTimer since_start_;
};

}  // namespace spinodal

#pragma once

#include <QFrame>
#include <functional>

class QLabel;
class QPushButton;

namespace spinodal {

/// A strip that gives one message at a time, and never interrupts. It lies over the foot of another widget,
/// so that nothing moves when it comes or goes.
class Banner : public QFrame {
public:
    explicit Banner(QWidget* beneath);

    void show_error(const QString& message);

    /// With a button, where `action` has a name.
    void show_notice(const QString& message, const QString& action = {}, std::function<void()> act = {});

private:
    bool eventFilter(QObject* watched, QEvent* event) override;
    void paintEvent(QPaintEvent* event) override;
    void present(const QString& message, const QColor& tint);
    void place();

    QLabel* message_;
    QPushButton* action_;
    std::function<void()> act_;
    QColor tint_;
};

}  // namespace spinodal

#pragma once

#include <QFrame>
#include <functional>

class QLabel;
class QPushButton;

namespace spinodal {

/// A strip above the field that gives one message at a time, and never interrupts.
class Banner : public QFrame {
public:
    Banner();

    void show_error(const QString& message);

    /// With a button, where `action` has a name.
    void show_notice(const QString& message, const QString& action = {}, std::function<void()> act = {});

private:
    void present(const QString& message, const QColor& tint);

    QLabel* message_;
    QPushButton* action_;
    std::function<void()> act_;
};

}  // namespace spinodal

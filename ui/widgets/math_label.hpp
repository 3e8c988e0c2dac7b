#pragma once

#include <QWidget>
#include <functional>

#include "ui/widgets/math_box.hpp"

namespace spinodal {

/// Shows typeset mathematics, on as many lines as its width needs, with a faint remark where there is room.
class MathLabel : public QWidget {
public:
    MathLabel();

    void set_math(MathRow row, const QString& remark);
    /// Makes it a control, which a click, Return or F2 works.
    void on_activated(std::function<void()> act);

    bool hasHeightForWidth() const override { return true; }
    int heightForWidth(int width) const override;
    QSize sizeHint() const override { return {100, fontMetrics().height()}; }

protected:
    void paintEvent(QPaintEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;

private:
    double em() const { return 1.36 * fontInfo().pixelSize(); }
    const MathBox& page(int width) const;

    MathRow row_;
    QString remark_;
    std::function<void()> act_;
    mutable std::pair<int, MathBox> page_;  ///< For the last width that was asked about.
};

}  // namespace spinodal

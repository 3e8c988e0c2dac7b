#pragma once

#include <QWidget>
#include <functional>

namespace spinodal {

/// A picture at its true aspect. Given a callback, a drag on it chooses a rectangle.
class CropView : public QWidget {
public:
    /// In the pixels of the original, whose size that is.
    void show_picture(QImage picture, QSize original, QRect chosen = {});
    void on_chosen(std::function<void(QRect)> chosen);

    QSize sizeHint() const override { return {340, 280}; }
    QSize minimumSizeHint() const override { return {160, 140}; }

protected:
    void paintEvent(QPaintEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;

private:
    /// From the original's pixels to the widget's.
    QTransform placement() const;

    QImage picture_;
    QSize original_{1, 1};
    QRect chosen_;
    QPointF anchor_;
    std::function<void(QRect)> choose_;
};

}  // namespace spinodal

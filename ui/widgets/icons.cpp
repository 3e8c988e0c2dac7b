#include "ui/widgets/icons.hpp"

#include <QGuiApplication>
#include <QIconEngine>
#include <QPainter>
#include <QPalette>
#include <QSvgRenderer>

#include "resources/embedded.hpp"

namespace spinodal {
namespace {

/// Draws at the size and in the text colour of the moment.
class InkedIcon : public QIconEngine {
public:
    explicit InkedIcon(QByteArray svg) : svg_(std::move(svg)) {}

    QIconEngine* clone() const override { return new InkedIcon(svg_); }

    void paint(QPainter* painter, const QRect& place, QIcon::Mode mode, QIcon::State /*state*/) override {
        const QColor ink = QGuiApplication::palette().color(
            mode == QIcon::Disabled ? QPalette::Disabled : QPalette::Active, QPalette::ButtonText);
        QSvgRenderer(QByteArray(svg_).replace("currentColor", ink.name().toLatin1())).render(painter, place);
    }

    QPixmap pixmap(const QSize& size, QIcon::Mode mode, QIcon::State state) override {
        QPixmap pixmap(size);
        pixmap.fill(Qt::transparent);
        QPainter painter(&pixmap);
        paint(&painter, pixmap.rect(), mode, state);
        return pixmap;
    }

private:
    QByteArray svg_;
};

}  // namespace

QIcon icon(const std::string& name) {
    return QIcon(new InkedIcon(QByteArray::fromStdString(embedded("resources/icons/" + name + ".svg"))));
}

}  // namespace spinodal

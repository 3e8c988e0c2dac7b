#include "ui/widgets/icons.hpp"

#include <QGuiApplication>
#include <QIconEngine>
#include <QPainter>
#include <QPalette>
#include <QPixmapCache>
#include <QSvgRenderer>

#include "resources/embedded.hpp"

namespace spinodal {
namespace {

/// Draws at the size and in the text colour of the moment.
class InkedIcon : public QIconEngine {
public:
    explicit InkedIcon(std::string name) : name_(std::move(name)) {}

    QIconEngine* clone() const override { return new InkedIcon(name_); }

    void paint(QPainter* painter, const QRect& place, QIcon::Mode mode, QIcon::State state) override {
        painter->drawPixmap(place,
                            pixmap(place.size() * painter->device()->devicePixelRatioF(), mode, state));
    }

    QPixmap pixmap(const QSize& size, QIcon::Mode mode, QIcon::State /*state*/) override {
        const QPalette::ColorGroup group = mode == QIcon::Disabled ? QPalette::Disabled : QPalette::Active;
        const QString ink = QGuiApplication::palette().color(group, QPalette::ButtonText).name();
        const QString key =
            QString("icon %1 %2 %3x%4").arg(name_.c_str(), ink).arg(size.width()).arg(size.height());
        QPixmap pixmap;
        if (QPixmapCache::find(key, &pixmap)) return pixmap;

        pixmap = QPixmap(size);
        pixmap.fill(Qt::transparent);
        QByteArray svg = QByteArray::fromStdString(embedded("resources/icons/" + name_ + ".svg"));
        QPainter painter(&pixmap);
        QSvgRenderer(svg.replace("currentColor", ink.toLatin1())).render(&painter);
        painter.end();
        QPixmapCache::insert(key, pixmap);
        return pixmap;
    }

private:
    std::string name_;
};

}  // namespace

QIcon icon(const std::string& name) {
    return QIcon(new InkedIcon(name));
}

}  // namespace spinodal

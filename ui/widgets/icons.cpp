#include "ui/widgets/icons.hpp"

#include <QGuiApplication>
#include <QPainter>
#include <QPalette>
#include <QSvgRenderer>

#include "resources/embedded.hpp"

namespace spinodal {

QIcon icon(const std::string& name) {
    QByteArray svg = QByteArray::fromStdString(embedded("resources/icons/" + name + ".svg"));
    QSvgRenderer renderer(
        svg.replace("currentColor", QGuiApplication::palette().buttonText().color().name().toLatin1()));
    QIcon sizes;
    for (const int side : {16, 24, 32, 48, 128}) {
        QPixmap pixmap(side, side);
        pixmap.fill(Qt::transparent);
        QPainter painter(&pixmap);
        renderer.render(&painter);
        painter.end();
        sizes.addPixmap(pixmap);
    }
    return sizes;
}

}  // namespace spinodal

#include "tests/support/files.hpp"

#include <QFile>
#include <cmath>
#include <random>

namespace spinodal {

QString source_path(const QString& name) {
    return SPINODAL_SOURCE "/" + name;
}

QByteArray read_file(const QString& path) {
    QFile file(path);
    if (!file.open(QIODevice::ReadOnly)) throw std::runtime_error("Cannot read " + path.toStdString());
    return file.readAll();
}

QImage micrograph() {
    QImage image(192, 144, QImage::Format_Grayscale16);
    std::mt19937 random(1);
    for (int y = 0; y < image.height(); ++y) {
        for (int x = 0; x < image.width(); ++x) {
            const int particle = y / 64 * 3 + x / 64;
            const bool inside = std::hypot(x % 64 - 32, y % 64 - 32) < 24 - 3 * particle;
            reinterpret_cast<quint16*>(image.scanLine(y))[x] =
                y >= 128 ? 65535 : (inside ? 22000 : 9000) + random() % 15000;
        }
    }
    return image;
}

CsvTable::CsvTable(const QString& path) {
    QStringList lines = QString::fromUtf8(read_file(path)).split('\n', Qt::SkipEmptyParts);
    header = lines.takeFirst().split(',');
    const int last = static_cast<int>(header.size()) - 1;
    for (const QString& line : lines) rows << (line.split(',').first(last) << line.section(',', last));
}

std::vector<double> CsvTable::numbers(const QString& column) const {
    std::vector<double> values;
    for (const QString& text : texts(column))
        values.push_back(text.isEmpty() ? NAN : std::stod(text.toStdString()));
    return values;
}

QStringList CsvTable::texts(const QString& column) const {
    if (!header.contains(column)) throw std::runtime_error("No column " + column.toStdString());
    QStringList cells;
    for (const QStringList& row : rows) cells << row[header.indexOf(column)];
    return cells;
}

}  // namespace spinodal

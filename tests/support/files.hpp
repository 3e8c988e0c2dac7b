#pragma once

#include <QImage>
#include <QStringList>

namespace spinodal {

QByteArray read_file(const QString& path);

/// The place of a file of the source tree.
QString source_path(const QString& name);

/// Six light particles of falling size on a dark ground, 192 × 128 with noise, above a white strip for the
/// microscope's data. The largest is at (32, 32).
QImage micrograph();

/// A CSV file whose only commas within quotes are in its last column.
struct CsvTable {
    explicit CsvTable(const QString& path);

    /// An empty cell is NaN.
    std::vector<double> numbers(const QString& column) const;
    QStringList texts(const QString& column) const;

    QStringList header;
    QList<QStringList> rows;
};

}  // namespace spinodal

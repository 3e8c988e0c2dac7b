#pragma once

#include <QStringList>

namespace spinodal {

QByteArray read_file(const QString& path);

/// A CSV file whose only commas within quotes are in its last column.
struct Table {
    explicit Table(const QString& path);

    /// An empty cell is NaN.
    std::vector<double> numbers(const QString& column) const;
    QStringList texts(const QString& column) const;

    QStringList header;
    QList<QStringList> rows;
};

}  // namespace spinodal

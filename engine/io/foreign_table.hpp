#pragma once

#include <QStringList>
#include <filesystem>
#include <optional>

namespace spinodal {

/// A table of numbers from anybody's CSV file, in any of the ways that programs and spreadsheets save one.
class ForeignTable {
public:
    /// Throws an InputError that names the file.
    explicit ForeignTable(const std::filesystem::path& path);

    /// The headings of the columns; "column 2" where there is none.
    const QStringList& names() const { return names_; }
    bool has_headings() const { return has_headings_; }

    /// Some columns. An empty cell is NaN. Throws an InputError, with the line, where a cell is no number or
    /// might be either of two.
    std::vector<std::vector<double>> numbers(const std::vector<int>& columns) const;

    struct Line {
        int number = 0;
        QStringList cells;
        bool is_comment = false;
    };

private:
    QChar decimal_mark(const std::vector<int>& columns) const;
    [[noreturn]] void refuse(const Line& line, int column, const QString& problem) const;

    std::string path_;
    QChar separator_;
    QStringList names_;
    bool has_headings_ = false;
    std::vector<Line> rows_;
};

}  // namespace spinodal

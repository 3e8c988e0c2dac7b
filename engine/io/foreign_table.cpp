#include "engine/io/foreign_table.hpp"

#include <fmt/core.h>

#include <QFile>
#include <QRegularExpression>
#include <QTextStream>
#include <algorithm>
#include <cmath>

#include "engine/error.hpp"

namespace spinodal {
namespace {

using Line = ForeignTable::Line;

constexpr qint64 most_mebibytes = 256;

/// A space as the separator stands for any run of blanks.
QStringList split(const QString& line, QChar separator) {
    QStringList cells{{}};
    bool quoted = false;
    for (const QChar c : separator == ' ' ? line.simplified() : line) {
        if (c == '"') {
            quoted = !quoted;
        } else if (c == separator && !quoted) {
            cells.append(QString());
        } else {
            cells.back() += c;
        }
    }
    for (QString& cell : cells) cell = cell.trimmed();
    return cells;
}

/// Without spaces or apostrophes between thousands, and with a plain minus and exponent.
QString tidied(QString cell) {
    static const QRegularExpression gap(R"((?<=\d)[ '’\x{a0}\x{202f}](?=\d{3}(\D|$)))");
    return cell.remove(gap).replace(u'−', '-').replace("D", "e", Qt::CaseInsensitive);
}

std::optional<double> parse(const QString& cell, QChar decimal) {
    static const auto pattern = [](const char* point, const char* group) {
        return QRegularExpression(
            QString(R"(^[-+]?([1-9]\d{0,2}(%2\d{3})+|\d+|(?=%1\d))(%1\d*)?([eE][-+]?\d+)?$)")
                .arg(point, group));
    };
    static const QRegularExpression with_point = pattern(R"(\.)", ",");
    static const QRegularExpression with_comma = pattern(",", R"(\.)");
    QString text = tidied(cell);
    if (!(decimal == '.' ? with_point : with_comma).match(text).hasMatch()) return std::nullopt;
    const double number = text.remove(decimal == '.' ? ',' : '.').replace(decimal, '.').toDouble();
    return std::isfinite(number) ? std::optional(number) : std::nullopt;
}

bool is_number(const QString& cell) {
    return parse(cell, '.') || parse(cell, ',');
}

bool is_blank(const QString& cell) {
    static const QStringList blanks{"", "-", "nan", "-nan", "na", "n/a", "#n/a", "null", "none"};
    return blanks.contains(cell, Qt::CaseInsensitive);
}

bool holds_data(const Line& line) {
    return std::ranges::count_if(line.cells, is_number) >= 2;
}

/// A row like the model, but for a cell that is missing or mistyped. A line of units may hold a 1 too.
bool is_marred_row(const Line& line, const Line& model, bool under_heading) {
    const auto is_value = [](const QString& cell) { return is_number(cell) && cell != "1"; };
    return !line.is_comment && line.cells.size() == model.cells.size() &&
           (is_number(line.cells[0]) || (under_heading && std::ranges::any_of(line.cells, is_value)));
}

/// The separator that makes most lines hold data. A comma comes last, since it may be a decimal one.
QChar choose_separator(const QStringList& lines) {
    QChar best = ',';
    std::ptrdiff_t most = 0;
    for (const QChar separator : QString("\t;| ,")) {
        const std::ptrdiff_t count = std::ranges::count_if(
            lines.first(std::min<qsizetype>(lines.size(), 500)), [&](const QString& line) {
                return holds_data({0, split(line, separator)});
            });
        if (count <= most + most / 4) continue;
        best = separator;
        most = count;
    }
    return best;
}

}  // namespace

ForeignTable::ForeignTable(const std::filesystem::path& path) : path_(path) {
    QFile file(path);
    if (!file.open(QIODevice::ReadOnly))
        throw InputError(fmt::format("Cannot open {}: {}", path_, file.errorString().toStdString()));
    if (file.size() > most_mebibytes << 20)
        throw InputError(fmt::format("{} is over {} MiB, the most for a table.", path_, most_mebibytes));
    const QStringList texts = QTextStream(&file).readAll().split(QRegularExpression("\r\n|\r|\n"));
    separator_ = choose_separator(texts);

    std::vector<Line> above;
    for (int i = 0; i < texts.size(); ++i) {
        const bool comment = texts[i].trimmed().startsWith('#');
        Line line{i + 1, split(comment ? texts[i].trimmed().mid(1) : texts[i], separator_), comment};
        if (line.cells.join("").isEmpty() || (comment && !rows_.empty())) continue;
        // A heading within the table is a repeat of the first, or starts another run.
        if (!rows_.empty() && std::ranges::count(above, line.cells, &Line::cells) > 0) continue;
        (!comment && (!rows_.empty() || holds_data(line)) ? rows_ : above).push_back(std::move(line));
    }
    const Line usual = rows_.empty() ? Line() : rows_[(rows_.size() - 1) / 2];
    const auto is_footer = [&](const Line& line) {
        return holds_data(line) ? is_number(line.cells[0]) != is_number(usual.cells[0])
                                : !is_marred_row(line, usual, false);
    };
    while (!rows_.empty() && is_footer(rows_.back())) rows_.pop_back();
    if (rows_.empty())
        throw InputError(fmt::format(
            "{} has no line with two numbers. Save it as CSV, with a column each for time and energy.",
            path_));

    const auto is_under_heading = [&] {
        return above.size() > 1 && above.end()[-2].cells.size() == above.back().cells.size();
    };
    for (; !above.empty() && is_marred_row(above.back(), rows_.front(), is_under_heading()); above.pop_back())
        rows_.push_back(std::move(above.back()));
    const QStringList first = rows_.front().cells;
    std::ranges::sort(rows_, {}, &Line::number);

    // The heading may be followed by a line of units, and may leave a column of labels unnamed.
    const auto width = [](const QStringList& cells) { return cells.size() - cells.count(QString()); };
    const auto is_heading = [&](const Line& line) {
        return width(line.cells) >= std::max<qsizetype>(2, std::ranges::count_if(first, is_number) - 1) &&
               line.cells.size() >= width(first);
    };
    auto heading = std::find_if(above.rbegin(), above.rend(), is_heading);
    if (heading == above.rend() && separator_ == ',' && !above.empty() && width(above.back().cells) >= 2)
        heading = above.rbegin();
    has_headings_ = heading != above.rend();
    for (int i = 0; i < first.size(); ++i) {
        QStringList parts;
        for (auto line = heading; line != above.rend() && line - heading < 2 && is_heading(*line); ++line)
            parts.prepend(line->cells.value(i));
        names_ << (parts.join("").isEmpty() ? QString("column %1").arg(i + 1) : parts.join('\n'));
    }
    for (const Line& row : rows_) {
        const QStringList& full = has_headings_ ? heading->cells : first;
        if (row.cells.size() > full.size() && !row.cells.mid(full.size()).join("").isEmpty())
            refuse(row, static_cast<int>(full.size()),
                   "lies beyond the last column. Is a decimal comma also the separator?");
    }
}

std::vector<std::vector<double>> ForeignTable::numbers(const std::vector<int>& columns) const {
    const QChar decimal = decimal_mark(columns);
    std::vector<std::vector<double>> lists;
    for (const int column : columns) {
        std::vector<double>& list = lists.emplace_back();
        for (const Line& row : rows_) {
            const QString cell = row.cells.value(column);
            const std::optional<double> number = is_blank(cell) ? NAN : parse(cell, decimal);
            if (!number)
                refuse(row, column,
                       is_number(cell) ? "has another decimal mark than the rest" : "is not a number");
            list.push_back(*number);
        }
    }
    return lists;
}

/// The first cell that reads one way only decides. Between commas, 1.234 has a decimal point.
QChar ForeignTable::decimal_mark(const std::vector<int>& columns) const {
    for (const Line& row : rows_) {
        for (const QString& cell : row.cells) {
            if (const bool point = parse(cell, '.').has_value(); point != parse(cell, ',').has_value())
                return point ? '.' : ',';
        }
    }
    for (const Line& row : rows_) {
        for (const int column : columns) {
            const QString cell = row.cells.value(column);
            if (parse(cell, '.') != parse(cell, ',') && (separator_ != ',' || cell.contains(',')))
                refuse(row, column,
                       "may have a decimal mark or one for thousands. Save the numbers without marks for "
                       "thousands, and with more or fewer than three decimals");
        }
    }
    return '.';
}

void ForeignTable::refuse(const Line& line, int column, const QString& problem) const {
    throw InputError(fmt::format("{}, line {}: \"{}\" {}", path_, line.number,
                                 line.cells.value(column).toStdString(), problem.toStdString()));
}

}  // namespace spinodal

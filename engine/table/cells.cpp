#include "engine/table/cells.hpp"

#include <fmt/format.h>

#include <QRegularExpression>
#include <QTextStream>
#include <algorithm>
#include <cmath>
#include <optional>

#include "engine/error.hpp"

namespace spinodal {
namespace {

/// Quotes hold a cell together, and so do the brackets of a unit, which stays with the word before it.
QStringList split(const QString& whole, QChar separator) {
    const QString line = separator == ' ' ? whole.simplified() : whole;
    QStringList cells{{}};
    bool quoted = false;
    const auto closing = [&](qsizetype at) {
        const qsizetype kind = at < line.size() && !quoted ? QStringView(u"([{").indexOf(line[at]) : -1;
        return kind < 0 ? -1 : line.indexOf(QLatin1Char(")]}"[kind]), at);
    };
    for (qsizetype at = 0, bracket_end = -1; at < line.size(); ++at) {
        if (at > bracket_end) bracket_end = closing(at);
        const bool before_unit = separator == ' ' && line[at] == ' ' && closing(at + 1) >= 0 &&
                                 !cells.back().endsWith(']') && !cells.back().endsWith(')');
        if (line[at] == '"') {
            quoted = !quoted;
        } else if (line[at] == separator && !quoted && at > bracket_end && !before_unit) {
            cells.append(QString());
        } else {
            cells.back() += line[at];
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
    static const QRegularExpression with_point(
        R"(^[-+]?([1-9]\d{0,2}(,\d{3})+|\d+|(?=\.\d))(\.\d*)?([eE][-+]?\d+)?$)");
    // A comma at the end is a separator.
    static const QRegularExpression with_comma(
        R"(^[-+]?([1-9]\d{0,2}(\.\d{3})+|\d+|(?=,\d))(,\d+)?([eE][-+]?\d+)?$)");
    bool is_plain = false;
    double number = decimal == '.' && !cell.contains(',') ? cell.toDouble(&is_plain) : 0;
    if (!is_plain) {
        QString text = tidied(cell);
        if (!(decimal == '.' ? with_point : with_comma).match(text).hasMatch()) return std::nullopt;
        number = text.remove(decimal == '.' ? ',' : '.').replace(decimal, '.').toDouble();
    }
    return std::isfinite(number) ? std::optional(number) : std::nullopt;
}

/// The separator that makes most lines hold data. A comma comes last, since it may be a decimal one.
QChar choose_separator(const QStringList& lines, const QString& candidates) {
    QChar best = candidates.contains(',') ? ',' : ';';
    std::ptrdiff_t most = 0;
    for (const QChar separator : candidates) {
        const std::ptrdiff_t count = std::ranges::count_if(
            lines.first(std::min<qsizetype>(lines.size(), 500)), [&](const QString& line) {
                return holds_data({0, split(line.left(2000), separator)});
            });
        if (count <= most + most / 4) continue;
        best = separator;
        most = count;
    }
    return best;
}

}  // namespace

Cells::Cells(std::string_view bytes, std::string decimal, std::string prefix)
    : decimal_(std::move(decimal)), prefix_(std::move(prefix)) {
    const QString all = QTextStream(QByteArray::fromRawData(bytes.data(), std::ssize(bytes))).readAll();
    const QStringList texts = all.split(QRegularExpression("\r\n|\r|\n"));
    separator = choose_separator(texts, decimal_ == "comma" && !all.contains('"') ? "\t;| " : "\t;| ,");
    // A spreadsheet's errors are cells.
    static const QRegularExpression comment_mark(
        R"(^\s*(?!#(N/A|DIV/0!|(REF|VALUE|NUM|NULL)!|NAME\?))([#%!@]+|//))");
    for (int i = 0; i < texts.size(); ++i) {
        const qsizetype mark = comment_mark.match(texts[i]).capturedLength();
        Line line{i + 1, split(texts[i].mid(mark), separator), mark > 0};
        if (line.is_comment || !is_number(line.cells[0])) line.text = texts[i].mid(mark).trimmed();
        if (line.cells.count(QString()) < line.cells.size()) lines.push_back(std::move(line));
    }
}

void Cells::find_decimal_mark(std::span<const Line> rows) {
    for (const Line& row : rows) {
        for (const QString& cell : row.cells) {
            if (!decimal_.empty()) return;
            if (!cell.contains('.') && !cell.contains(',')) continue;
            if (const bool point = parse(cell, '.').has_value(); point != parse(cell, ',').has_value())
                decimal_ = point ? "point" : "comma";
        }
    }
}

double Cells::number(const Line& line, int column) const {
    const QString cell = line.cells.value(column);
    const std::optional<double> read = parse(cell, decimal_ == "comma" ? ',' : '.');
    if (!read && is_blank(cell)) return NAN;
    if (!read)
        refuse(line, column, is_number(cell) ? "has another decimal mark than the rest" : "is not a number");
    if (decimal_.empty() && cell.contains(',')) {
        throw OpenChoice(place_of(line, column) + " may have a decimal mark or one for thousands",
                         OpenChoice::Topic::decimal, {"comma", "point"});
    }
    return *read;
}

void Cells::refuse(const Line& line, int column, const std::string& problem) const {
    throw InputError(place_of(line, column) + ' ' + problem);
}

std::string Cells::place_of(const Line& line, int column) const {
    return fmt::format("{}line {}: \"{}\"", prefix_, line.number,
                       line.cells.value(column).left(100).toStdString());
}

bool is_number(const QString& cell) {
    return parse(cell, '.') || parse(cell, ',');
}

bool is_blank(const QString& cell) {
    static const QStringList blanks{"", "-", "nan", "-nan", "na", "n/a", "#n/a", "null", "none"};
    return blanks.contains(cell, Qt::CaseInsensitive);
}

bool holds_data(const Line& line) {
    int numbers = 0;
    return std::ranges::any_of(line.cells,
                               [&](const QString& cell) { return is_number(cell) && ++numbers == 2; });
}

}  // namespace spinodal

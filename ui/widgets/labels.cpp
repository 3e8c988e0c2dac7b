#include "ui/widgets/labels.hpp"

#include <QRegularExpression>
#include <cmath>

namespace spinodal {

QString greek(const QString& word) {
    static const QStringList names = QString(
                                         "alpha beta gamma delta epsilon zeta eta theta iota kappa lambda mu "
                                         "nu xi omicron pi rho varsigma sigma tau upsilon phi chi psi omega")
                                         .split(' ');
    const QString lower = word.left(1).toLower() + word.mid(1);
    const qsizetype place = names.indexOf(lower == "eps" ? "epsilon" : lower);
    if (place < 0) return word;
    const QString letter(QChar(u'α' + static_cast<int>(place)));
    return lower == word ? letter : letter.toUpper();
}

QString with_symbols(const QString& text) {
    static const QRegularExpression names(R"( \(.*\)$|\b([A-Za-z]+)(\d*)\b)",
                                          QRegularExpression::UseUnicodePropertiesOption);
    QString shown;
    qsizetype done = 0;
    for (const QRegularExpressionMatch& name : names.globalMatch(text)) {
        const QString letter = greek(name.captured(1));
        if (letter.size() != 1) continue;
        shown += text.mid(done, name.capturedStart() - done) + letter;
        for (const QChar digit : name.captured(2)) shown += QChar(u'₀' + digit.digitValue());
        done = name.capturedEnd();
    }
    return shown + text.mid(done);
}

QString difference_label(const QString& run, const QString& reference) {
    const QString key = run.section(" = ", 0, 0) + " = ";
    return run + " vs " + (reference.startsWith(key) ? reference.mid(key.size()) : reference);
}

QString superscript(int number) {
    QString text;
    for (const QChar digit : QString::number(number))
        text += digit == '-' ? u'⁻' : u"⁰¹²³⁴⁵⁶⁷⁸⁹"[digit.digitValue()];
    return text;
}

QString number_text(double value, int digits) {
    if (value == 0 || !std::isfinite(value)) return QString::number(value + 0.0);
    const QString rounded = QString::number(value, 'e', digits - 1);
    const int exponent = rounded.section('e', 1).toInt();
    if (exponent >= -4 && exponent < std::max(6, digits))
        return QString::number(rounded.toDouble(), 'g', 15).replace('-', u'−');
    const QString factor = QString::number(rounded.section('e', 0, 0).toDouble(), 'g', 15).replace('-', u'−');
    return (factor == "1" ? "10" : factor + "×10") + superscript(exponent);
}

}  // namespace spinodal

#pragma once

#include <QFontDatabase>
#include <QTextEdit>
#include <array>

namespace spinodal {

/// The kinds of word that formulas and scenarios are coloured by.
enum class Word { number, function, field, parameter, text };

/// One that can be read on the widget's background.
inline QColor colour_of(Word word, const QWidget& widget) {
    constexpr std::array<std::array<QRgb, 2>, 5> colours{{{0xa14a00, 0xf0b070},
                                                          {0x7a3db8, 0xc9a2f5},
                                                          {0x0b5cad, 0x7dbcff},
                                                          {0x1c7a45, 0x7fd6a0},
                                                          {0x8a5a00, 0xd8c88a}}};
    return colours.at(static_cast<std::size_t>(word))
        .at(widget.palette().base().color().lightness() < 128 ? 1 : 0);
}

inline QFont code_font() {
    return QFontDatabase::systemFont(QFontDatabase::FixedFont);
}

/// Marks the selected text as the place of an error.
inline QTextEdit::ExtraSelection error_mark(const QTextCursor& place) {
    QTextCharFormat format;
    format.setBackground(QColor(220, 60, 50, 70));
    format.setUnderlineStyle(QTextCharFormat::WaveUnderline);
    format.setUnderlineColor(QColor(220, 60, 50));
    return {place, format};
}

}  // namespace spinodal

#pragma once

#include <QString>

namespace spinodal {

/// The letter for a name such as "phi" or "Delta"; any other word as it is.
QString greek(const QString& word);

/// With Greek letters and lowered digits, as in "η₁" for "eta1". A unit in brackets at its end stays as it
/// is.
QString with_symbols(const QString& text);

/// A number for the eye, rounded to so many digits: "1280", "−0.25" or "1.28×10⁶".
QString number_text(double value, int digits = 6);

/// For a run less another, from their labels: "mean = 0.4 vs 0".
QString difference_label(const QString& run, const QString& reference);

QString superscript(int number);

}  // namespace spinodal

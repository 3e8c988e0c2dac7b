#pragma once

#include <QString>

class QWidget;

namespace spinodal {

/// Each starts in the folder last used, and returns nothing when cancelled.
QString ask_file_to_open(QWidget* parent, const QString& title, const QString& filter);

/// A name typed without an ending gets that of the chosen filter. A filter reads "Words (*.ending)".
QString ask_file_to_write(QWidget* parent, const QString& title, const QString& suggestion,
                          const QStringList& filters);

}  // namespace spinodal

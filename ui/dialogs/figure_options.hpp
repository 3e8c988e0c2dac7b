#pragma once

#include "ui/views/figure.hpp"
#include "ui/widgets/form_dialog.hpp"

class QCheckBox;

namespace spinodal {

/// The rows of a form that choose a figure's size and trimmings. They start as they were last left.
class FigureOptions {
public:
    /// `purpose` keeps the choices for different kinds of export apart.
    FigureOptions(FormDialog& dialog, const QString& purpose, int first_width);

    /// Also remembers it.
    FigureStyle take() const;

private:
    QString purpose_;
    QSpinBox* width_;
    QCheckBox* axes_;
    QCheckBox* scale_bar_;
};

}  // namespace spinodal

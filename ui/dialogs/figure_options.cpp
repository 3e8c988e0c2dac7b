#include "ui/dialogs/figure_options.hpp"

#include <QCheckBox>
#include <QSettings>
#include <QSpinBox>

#include "ui/widgets/text.hpp"

namespace spinodal {

FigureOptions::FigureOptions(FormDialog& dialog, const QString& purpose, int first_width)
    : purpose_(purpose),
      width_(dialog.add_count(
          "Width", "figure_width", "The width of the whole picture. 1000 pixels are 85 mm at 300 dpi.",
          Image::least_width, QSettings().value(purpose + "/width", first_width).toInt(), Image::most_width)),
      axes_(dialog.add("", described(new QCheckBox("Axes, colour bar and time"), "figure_axes",
                                     "Without them, the field fills the picture."))),
      scale_bar_(dialog.add("", described(new QCheckBox("Scale bar"), "figure_scale_bar",
                                          "A bar of a round length, on a picture of the field."))) {
    width_->setSuffix(" pixels");
    axes_->setChecked(QSettings().value(purpose + "/axes", true).toBool());
    scale_bar_->setChecked(QSettings().value(purpose + "/scale_bar", true).toBool());
}

FigureStyle FigureOptions::take() const {
    const FigureStyle style{width_->value(), axes_->isChecked(), scale_bar_->isChecked()};
    QSettings settings;
    settings.setValue(purpose_ + "/width", style.width);
    settings.setValue(purpose_ + "/axes", style.axes);
    settings.setValue(purpose_ + "/scale_bar", style.scale_bar);
    return style;
}

}  // namespace spinodal

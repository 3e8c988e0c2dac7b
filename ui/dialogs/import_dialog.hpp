#pragma once

#include "engine/analysis/section.hpp"
#include "engine/model/scenario/scenario.hpp"
#include "ui/widgets/form_dialog.hpp"

class QCheckBox;
class QComboBox;
class QSlider;

namespace spinodal {

class CropView;

/// Turns a picture or an array into the initial field that the view picks, with a preview.
class ImportDialog : public FormDialog {
public:
    /// `raster` is the file, decoded. `phases` are the values for dark and light to begin with.
    ImportDialog(Source file, Raster raster, Scenario scenario, Range phases, QWidget* parent);

    /// Sets the controls to how the scenario reads this file at present.
    void start_from(const Source& earlier);

    /// Once it is accepted.
    const Scenario& scenario() const { return result_; }
    void accept() override;

private:
    enum Mapping { stretch, threshold, full_scale, unchanged, by_label };

    void add_crop_row();
    void add_value_rows(Range phases);
    void add_grid_rows();
    void follow_controls();

    /// These throw an InputError.
    Source chosen_source() const;
    Scenario chosen_scenario() const;
    /// The size of a pixel along that axis, where the grid has `scale` points to each.
    double pixel_along(int axis, double scale) const;
    void show_previews(Source source);

    Scenario base_;
    Scenario result_;
    Source file_;
    Raster raster_;
    Range extremes_;

    CropView* original_;
    CropView* preview_;
    std::vector<QSpinBox*> crop_;
    QSlider* page_ = nullptr;
    QLineEdit* blur_ = nullptr;
    QComboBox* mapping_ = nullptr;
    QLineEdit* threshold_ = nullptr;
    QLineEdit* labels_ = nullptr;
    QLineEdit* dark_ = nullptr;
    QLineEdit* light_ = nullptr;
    QSpinBox* points_ = nullptr;
    QLineEdit* pixel_ = nullptr;
    QCheckBox* own_pixel_ = nullptr;  ///< Where the file gives the size of its pixels.
    QCheckBox* walls_ = nullptr;
    QLabel* outcome_;
};

}  // namespace spinodal

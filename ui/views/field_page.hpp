#pragma once

#include <QWidget>

class QCheckBox;
class QLineEdit;

namespace spinodal {

class Canvas;
class FieldTools;
class SectionGrid;
class SectionView;
class Session;
class VolumeView;

/// The field's views, of a section and of the volume, with the controls of what they show and how.
class FieldPage : public QWidget {
public:
    explicit FieldPage(Session& session);

    const SectionGrid& sections() const { return *sections_; }
    const VolumeView& volume() const { return *volume_; }
    /// These concern the view that is in front.
    const Canvas& canvas() const;
    void zoom_by(double factor);
    void fit();

private:
    QWidget* make_look_controls();
    void apply_look();
    void follow_scenario();
    void follow_range();

    Session& session_;
    SectionGrid* sections_;
    SectionView* view_;
    VolumeView* volume_;
    QWidget* depth_controls_;
    FieldTools* tools_;
    QCheckBox* fixed_range_;
    QLineEdit* low_;
    QLineEdit* high_;
    QCheckBox* smooth_;
    QCheckBox* tile_;
    std::pair<std::string, std::string> subject_;  ///< The keys view.show and view.field.
};

}  // namespace spinodal

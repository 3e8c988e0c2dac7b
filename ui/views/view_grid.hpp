#pragma once

#include <QWidget>

namespace spinodal {

class RunView;
class SectionView;
class Session;
class VolumeView;

/// The views of all runs: each one's section with its vectors and those of view.beside, and then any
/// differences; or else each one's volume. All zoom, pan and turn together.
class ViewGrid : public QWidget {
    Q_OBJECT

public:
    explicit ViewGrid(Session& session);

    /// Those that are hidden too. The first of each is of the first run's field.
    const std::vector<SectionView*>& sections() const { return sections_; }
    const std::vector<VolumeView*>& volumes() const { return volumes_; }
    /// In their order. There is always one.
    const std::vector<RunView*>& shown() const { return shown_; }
    /// Of each further run from the first.
    void show_differences(bool shown);

    QSize minimumSizeHint() const override { return {200, 120}; }

signals:
    /// Other views are on show.
    void changed();

protected:
    void resizeEvent(QResizeEvent* event) override;

private:
    void add_views(std::size_t place);
    void arrange();

    Session& session_;
    std::vector<SectionView*> sections_;
    std::vector<VolumeView*> volumes_;
    std::vector<RunView*> shown_;
    bool shows_differences_ = false;
};

}  // namespace spinodal

#pragma once

#include <QWidget>

#include "ui/views/figure.hpp"

namespace spinodal {

class SectionView;
class Session;

/// The field's section with its vectors, and those of view.beside next to it. All zoom and pan together.
class SectionGrid : public QWidget {
public:
    explicit SectionGrid(Session& session);

    const std::array<SectionView*, panels.size()>& views() const { return views_; }
    SectionView& first() const { return *views_.front(); }
    void set_look(const Look& look);

    QSize minimumSizeHint() const override { return {200, 120}; }

protected:
    void resizeEvent(QResizeEvent* event) override;

private:
    void arrange();

    Session& session_;
    std::array<SectionView*, panels.size()> views_{};
};

}  // namespace spinodal

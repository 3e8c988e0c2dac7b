#pragma once

#include "ui/widgets/pane.hpp"

namespace spinodal {

class SectionView;
class Session;

/// The centred power spectrum. Each scenario opens on the wavenumbers that can grow in it.
class SpectrumPane : public Pane {
public:
    explicit SpectrumPane(Session& session);

    SectionView& view() { return *view_; }

private:
    void frame_growing_modes();

    Session& session_;
    SectionView* view_;
    QToolButton* whole_;
    std::vector<std::int64_t> framed_size_;
};

}  // namespace spinodal

#include "ui/views/spectrum_pane.hpp"

#include <QToolButton>

#include "ui/session.hpp"
#include "ui/views/section_view.hpp"

namespace spinodal {

SpectrumPane::SpectrumPane(Session& session)
    : Pane("spectrum", "Spectrum"),
      session_(session),
      view_(new SectionView(session, std::nullopt, Quantity::power)),
      whole_(add_switch("whole_spectrum", "all k", "Show every mode, up to the Nyquist wavenumber.", false)) {
    view_->setObjectName("spectrum_view");
    setWidget(view_);
    connect(whole_, &QToolButton::toggled, this, &SpectrumPane::frame_growing_modes);
    connect(&session, &Session::restarted, this, &SpectrumPane::frame_growing_modes);
    connect(&session, &Session::frame_arrived, this, [this] {
        const auto& run = session_.status().run;
        if (run && run->scenario.size != framed_size_) frame_growing_modes();
    });
}

void SpectrumPane::frame_growing_modes() {
    const std::optional<RunStatus>& run = session_.status().run;
    if (!run) return;
    framed_size_ = run->scenario.size;
    const double fastest = whole_->isChecked() ? 0 : run->fastest_wavenumber.value_or(0);
    view_->fit_at(fastest > 0 ? side_length(Quantity::power, session_.frame().caption, 0) / (4 * fastest)
                              : 1);
}

}  // namespace spinodal

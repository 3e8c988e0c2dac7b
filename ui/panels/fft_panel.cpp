#include "ui/panels/fft_panel.hpp"

#include <QComboBox>
#include <QPushButton>

#include "engine/run/simulation/capacity.hpp"
#include "ui/panels/tuning_panel.hpp"
#include "ui/session.hpp"
#include "ui/widgets/text.hpp"

namespace spinodal {

FftPanel::FftPanel(Session& session)
    : Form(session),
      devices_(new QComboBox),
      backend_(plain_label()),
      memory_(plain_label()),
      textures_(described(plain_label(), "textures",
                          "Whether the device writes the screen's textures itself, which is faster. The "
                          "pixels are the same.")) {
    devices_->setObjectName("device");
    devices_->setToolTip("The OpenCL device that runs the simulation. The field moves with it.");
    devices_->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
    backend_->setObjectName("backend");
    backend_->setToolTip("The back end that is running.");
    backend_->setWordWrap(true);
    backend_->setTextInteractionFlags(Qt::TextSelectableByMouse);
    memory_->setObjectName("memory");
    memory_->setToolTip("The device memory that the simulation needs. The views take more, in 3D above all.");

    add_heading("Grid");
    for (const char* path : {"grid.size", "grid.length", "grid.origin", "grid.boundary", "grid.coordinates",
                             "grid.mask", "grid.surface", "grid.derivatives"})
        add_key(path);
    add_heading("Units");
    for (const char* path : {"units.length", "units.time", "units.energy"}) add_key(path);
    add_heading("Transforms");
    for (const char* path : {"fft.precision", "fft.dealias", "fft.backend"}) add_key(path);
    add_row("In use", backend_);
    add_wide(new TuningPanel(session));
    add_heading("Hardware");
    add_row("Device", devices_);
    add_row("Memory", memory_);
    add_row("Pictures", textures_);
    add_row("Compare", described(new QPushButton("FFT workbench…"), "open_workbench",
                                 "Time the classic FFT algorithms on this device."));

    connect(devices_, &QComboBox::activated, &session, &Session::choose_device);
    connect(&session, &Session::scenario_changed, this, &FftPanel::follow_status);
    connect(&session, &Session::progressed, this, &FftPanel::follow_status);
}

void FftPanel::follow_status() {
    const Status& status = session().status();
    const Scenario& scenario = session().scenario();
    for (const Device& device : status.devices) {
        if (device.number == devices_->count()) devices_->addItem(qt(device.name));
    }
    if (!status.run) return;
    const RunStatus& run = *status.run;
    const std::pair asked(scenario, run.device.number);
    if (asked != std::exchange(estimated_, asked)) needed_ = memory_needed(run.device, scenario);
    memory_->setText(qt(bytes_text(needed_) + " of " + bytes_text(static_cast<double>(run.device.memory))));
    if (!session().is_settled()) return;
    devices_->setCurrentIndex(run.device.number);
    backend_->setText(qt((run.resolved.backend == "fused" ? "fused kernels, in " : "VkFFT, in ") +
                         run.resolved.precision + " precision"));
    textures_->setText(session().frame().shared ? "shared with the screen" : "copied through the host");
}

}  // namespace spinodal

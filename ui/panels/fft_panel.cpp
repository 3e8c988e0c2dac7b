#include "ui/panels/fft_panel.hpp"

#include <QComboBox>

#include "engine/runtime/setup.hpp"
#include "ui/session.hpp"
#include "ui/widgets/text.hpp"

namespace spinodal {

FftPanel::FftPanel(Session& session)
    : Form(session), devices_(new QComboBox), backend_(plain_label()), memory_(plain_label()) {
    devices_->setObjectName("device");
    devices_->setToolTip("The OpenCL device that runs the simulation. The field moves with it.");
    devices_->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
    backend_->setToolTip("The back end that is running.");
    memory_->setObjectName("memory");
    memory_->setToolTip("The device memory that this grid needs.");

    add_heading("Grid");
    for (const char* path : {"grid.size", "grid.length", "grid.origin", "grid.boundary", "grid.mask"})
        add_key(path);
    add_heading("Units");
    for (const char* path : {"units.length", "units.time", "units.energy"}) add_key(path);
    add_heading("Transforms");
    for (const char* path : {"fft.precision", "fft.dealias", "fft.backend"}) add_key(path);
    add_row("In use", backend_);
    add_heading("Hardware");
    add_row("Device", devices_);
    add_row("Memory", memory_);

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
    if (scenario != std::exchange(estimated_, scenario)) needed_ = memory_needed(scenario);
    std::string memory = bytes_text(needed_);
    if (status.run && session().is_settled()) {
        devices_->setCurrentIndex(status.run->device.number);
        backend_->setText(status.run->resolved.backend == "fused" ? "fused kernels" : "VkFFT");
        memory += " of " + bytes_text(static_cast<double>(status.run->device.memory));
    }
    memory_->setText(qt(memory));
}

}  // namespace spinodal

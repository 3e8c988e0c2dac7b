#include <fmt/format.h>

#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>

#include "app/commands.hpp"
#include "engine/compute/device.hpp"

namespace spinodal {

void devices_command(const Options& options) {
    const std::vector<Device> devices = list_devices();
    const int preferred = choose_device(devices).number;
    QJsonArray list;
    std::string lines;
    for (const Device& device : devices) {
        const char* type = device.is_gpu ? "GPU" : "CPU";
        lines += fmt::format("{}  {}  ({}, {}, {}, {}){}\n", device.number, device.name, type,
                             bytes_text(static_cast<double>(device.memory)),
                             device.is_too_old   ? "unusable: older than OpenCL 1.2"
                             : device.has_double ? "single and double precision"
                                                 : "single precision only",
                             device.platform, device.number == preferred ? "  [default]" : "");
        list.append(QJsonObject{{"number", device.number},
                                {"name", QString::fromStdString(device.name)},
                                {"type", type},
                                {"platform", QString::fromStdString(device.platform)},
                                {"memory_bytes", static_cast<qint64>(device.memory)},
                                {"double_precision", device.has_double},
                                {"default", device.number == preferred}});
    }
    fmt::print("{}", options.json ? QJsonDocument(list).toJson().toStdString() : lines);
}

}  // namespace spinodal

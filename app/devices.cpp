#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "app/commands.hpp"
#include "engine/device/compute/device.hpp"
#include "engine/support/text/json.hpp"

namespace spinodal {

void devices_command(const Options& options) {
    const std::vector<Device> devices = list_devices();
    const int preferred = choose_device(devices).number;
    Json list = Json::array();
    std::string lines;
    for (const Device& device : devices) {
        const char* type = device.is_gpu ? "GPU" : "CPU";
        lines += fmt::format("{}  {}  ({}, {}, {}, {}){}\n", device.number, device.name, type,
                             bytes_text(static_cast<double>(device.memory)),
                             device.is_too_old   ? "unusable: older than OpenCL 1.2"
                             : device.has_double ? "single and double precision"
                                                 : "single precision only",
                             device.platform, device.number == preferred ? "  [default]" : "");
        list.push_back(Json{{"number", device.number},
                            {"name", device.name},
                            {"type", type},
                            {"platform", device.platform},
                            {"memory_bytes", device.memory},
                            {"double_precision", device.has_double},
                            {"default", device.number == preferred}});
    }
    fmt::print("{}", options.json ? json_text(list) : lines);
}

}  // namespace spinodal

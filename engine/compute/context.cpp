#include "engine/compute/context.hpp"

#include <algorithm>

namespace spinodal {

Context::Context(Device device, std::vector<cl_context_properties> properties) : device_(std::move(device)) {
    const cl::Device handle(device_.id);
    const cl::Platform platform(handle.getInfo<CL_DEVICE_PLATFORM>());
    properties.insert(properties.end(),
                      {CL_CONTEXT_PLATFORM, reinterpret_cast<cl_context_properties>(platform()), 0});
    context_ = cl::Context(handle, properties.data());
}

cl::CommandQueue Context::make_queue() const {
    return {context_, cl::Device(device_.id)};
}

cl::Program Context::build(const std::string& source) {
    constexpr std::size_t programs_kept = 64;
    std::unique_lock lock(mutex_);
    const auto known = std::find_if(programs_.begin(), programs_.end(),
                                    [&](const auto& entry) { return entry.first == source; });
    if (known != programs_.end()) {
        programs_.splice(programs_.begin(), programs_, known);
        return known->second;
    }
    lock.unlock();

    cl::Program program(context_, source);
    try {
        program.build("-w");  // No fast-math option: it would delete the checks for NaN and Kahan's sums.
    } catch (const cl::BuildError& error) {
        std::string message =
            "The OpenCL compiler of " + device_.name + " rejected a kernel. Try another device.";
        for (const auto& [device, log] : error.getBuildLog()) message += "\n" + log;
        throw std::runtime_error(message);
    }

    lock.lock();
    programs_.emplace_front(source, program);
    if (programs_.size() > programs_kept) programs_.pop_back();
    return program;
}

}  // namespace spinodal

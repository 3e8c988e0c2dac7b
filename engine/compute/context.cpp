#include "engine/compute/context.hpp"

#include <algorithm>

namespace spinodal {
namespace {

/// No fast-math option: it would delete the checks for NaN and Kahan's sums.
constexpr const char* options = "-w";

}  // namespace

Context::Context(Device device, std::vector<cl_context_properties> properties,
                 const std::filesystem::path& cache_folder)
    : device_(std::move(device)), cache_(cache_folder, device_.name + ", " + device_.driver) {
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
    constexpr std::size_t programs_kept = 128;
    std::unique_lock lock(mutex_);
    const auto known = std::find_if(programs_.begin(), programs_.end(),
                                    [&](const auto& entry) { return entry.first == source; });
    if (known != programs_.end()) {
        programs_.splice(programs_.begin(), programs_, known);
        return known->second;
    }
    lock.unlock();

    const std::optional<std::string> binary = cache_.read(source);
    std::optional<cl::Program> program = binary ? from_binary(*binary) : std::nullopt;
    if (!program) {
        program = from_source(source);
        // PoCL has a cache of its own, and compiles every kernel once more when asked for a binary.
        if (device_.platform != "Portable Computing Language") {
            const std::vector<unsigned char> made = program->getInfo<CL_PROGRAM_BINARIES>().front();
            cache_.write(source, {made.begin(), made.end()});
        }
    }

    lock.lock();
    programs_.emplace_front(source, *program);
    if (programs_.size() > programs_kept) programs_.pop_back();
    return *program;
}

std::optional<cl::Program> Context::from_binary(const std::string& binary) const {
    try {
        cl::Program program(context_, {cl::Device(device_.id)},
                            cl::Program::Binaries{{binary.begin(), binary.end()}});
        program.build(options);
        return program;
    } catch (const cl::Error&) {
        return std::nullopt;
    }
}

cl::Program Context::from_source(const std::string& source) const {
    cl::Program program(context_, source);
    try {
        program.build(options);
    } catch (const cl::BuildError& error) {
        std::string message =
            "The OpenCL compiler of " + device_.name + " rejected a kernel. Try another device.";
        for (const auto& [device, log] : error.getBuildLog()) message += "\n" + log;
        throw std::runtime_error(message);
    }
    return program;
}

}  // namespace spinodal

#include "engine/device/compute/context.hpp"

#include <algorithm>

#include "engine/device/compute/failure.hpp"
#include "engine/device/compute/joint_kernels.hpp"
#include "engine/device/compute/shared_launches.hpp"
#include "engine/device/compute/source.hpp"
#include "engine/support/error.hpp"
#include "engine/support/system/environment.hpp"

namespace spinodal {
namespace {

/// No fast-math option: it would delete the checks for NaN and Kahan's sums.
constexpr const char* options = "-w";
/// The cache's entry for a source that starts with this is not its binary, but the text of its joint kernels.
constexpr std::string_view for_wrappers = "#define ONLY_SIGNATURES\n";

}  // namespace

Context::Context(Device device, std::vector<cl_context_properties> properties,
                 const std::filesystem::path& cache_folder)
    : device_(std::move(device)),
      cache_(cache_folder, device_.name + ", " + device_.driver),
      pool_(cache_, device_.number, environment_variable(CompilerPool::program_variable),
            CompilerPool::helpers_for(device_)) {
    if (device_.is_too_old) {
        throw InputError(
            device_.name + " (" + device_.platform +
            ") lacks OpenCL 1.2. Choose another device. Of Mesa's two drivers only rusticl serves, "
            "and it needs RUSTICL_ENABLE=radeonsi, or iris for Intel, in the environment.");
    }
    const cl::Device handle(device_.id);
    const cl::Platform platform(handle.getInfo<CL_DEVICE_PLATFORM>());
    properties.insert(properties.end(),
                      {CL_CONTEXT_PLATFORM, reinterpret_cast<cl_context_properties>(platform()), 0});
    context_ = cl::Context(handle, properties.data());
}

Context::Context(Context& usual, std::size_t bytes)
    : device_(usual.device_),
      cache_(usual.cache_),
      pool_(cache_, device_.number, environment_variable(CompilerPool::program_variable),
            CompilerPool::helpers_for(device_)),
      context_(usual.context_),
      shared_(std::make_shared<SharedLaunches>(
          cl::CommandQueue(context_, cl::Device(device_.id)),
          usual.build(program_text("kernels/core/ensemble.cl", macros({{"MOVER", 1}}))).get(), bytes)) {}

void Context::await_builds() {
    const std::lock_guard lock(mutex_);
    for (const auto& [source, program] : programs_) program.wait();
}

Queue Context::make_queue() const {
    return shared_ ? Queue(shared_) : Queue(cl::CommandQueue(context_, cl::Device(device_.id)));
}

Program Context::build(const std::string& source) {
    constexpr std::size_t programs_kept = 128;
    const std::lock_guard lock(mutex_);
    const auto known = std::find_if(programs_.begin(), programs_.end(),
                                    [&](const auto& entry) { return entry.first == source; });
    if (known != programs_.end()) {
        programs_.splice(programs_.begin(), programs_, known);
    } else {
        programs_.emplace_front(source, std::async(std::launch::async, &Context::compile, this, source));
    }
    if (programs_.size() > programs_kept) {
        programs_.back().second.wait();
        programs_.pop_back();
    }
    return programs_.front().second;
}

cl::Program Context::compile(std::string source) {
    std::unique_lock lock(compiler_, std::defer_lock);
    if (device_.platform == "Oclgrind") lock.lock();
    if (shared_) source += wrappers_for(source);
    std::optional<cl::Program> program = from_cache(source);
    if (!program) pool_.share(source, [&] { program = from_source(source); });
    if (!program) program = from_cache(source);
    return program ? *program : from_source(source);
}

std::string Context::wrappers_for(const std::string& source) {
    const std::string marked = std::string(for_wrappers) + source;
    const auto work_out = [&] { return joint_kernels_text(from_source(marked), cl::Device(device_.id)); };
    std::optional<std::string> text = cache_.read(marked);
    if (!text) pool_.share(marked, [&] { text = work_out(); });
    if (!text) text = cache_.read(marked);
    return text ? *text : work_out();
}

void Context::check_once(const std::string& name, const std::function<void()>& check) {
    std::unique_lock lock(mutex_);
    if (passed_.contains(name)) return;
    lock.unlock();
    check();
    lock.lock();
    passed_.insert(name);
}

void Context::notify(const std::string& notice) {
    const std::lock_guard lock(mutex_);
    if (std::ranges::count(notices_, notice) == 0) notices_.push_back(notice);
}

std::vector<std::string> Context::take_notices() {
    const std::lock_guard lock(mutex_);
    return {notices_.begin() + static_cast<std::ptrdiff_t>(std::exchange(notices_taken_, notices_.size())),
            notices_.end()};
}

std::optional<cl::Program> Context::from_cache(const std::string& source) const {
    const std::optional<std::string> binary = cache_.read(source);
    if (!binary) return std::nullopt;
    if (binary->empty()) return from_source(source);
    try {
        cl::Program program(context_, {cl::Device(device_.id)},
                            cl::Program::Binaries{{binary->begin(), binary->end()}});
        program.build(options);
        return program;
    } catch (const cl::Error&) {
        return std::nullopt;
    }
}

cl::Program Context::from_source(const std::string& source) const {
    const bool is_for_wrappers = source.starts_with(for_wrappers);
    cl::Program program(context_, source);
    try {
        program.build(is_for_wrappers ? (std::string(options) + " -cl-kernel-arg-info").c_str() : options);
    } catch (const cl::BuildError& error) {
        std::string cure = "Try another device.";
        for (const auto& [device, log] : error.getBuildLog()) cure += "\n" + with_own_lines(log, source);
        throw DeviceFault("The OpenCL compiler of " + device_.name + " rejected a kernel", cure);
    }
    if (is_for_wrappers) {
        cache_.write(source, joint_kernels_text(program, cl::Device(device_.id)));
        return program;
    }
    // PoCL has a cache of its own, and compiles every kernel once more when asked for a binary. An empty
    // entry says that the source has been compiled.
    std::vector<unsigned char> binary;
    if (device_.platform != "Portable Computing Language")
        binary = program.getInfo<CL_PROGRAM_BINARIES>().front();
    if (!binary.empty() || (pool_.has_helpers() && !cache_.has(source)))
        cache_.write(source, {binary.begin(), binary.end()});
    return program;
}

}  // namespace spinodal

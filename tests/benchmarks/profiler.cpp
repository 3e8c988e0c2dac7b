// With LD_PRELOAD, times each kernel on the device, and counts the host's waits. At the exit it writes a line
// of "name, count, microseconds" for each to the file that PROFILE_FILE names.

#include <CL/cl.h>
#include <dlfcn.h>

#include <array>
#include <cstdlib>
#include <fstream>
#include <map>
#include <mutex>
#include <string>
#include <vector>

namespace {

#define REAL(function) reinterpret_cast<decltype(&(function))>(dlsym(RTLD_NEXT, #function))

class Profile {
public:
    ~Profile() {
        const char* path = std::getenv("PROFILE_FILE");
        if (path == nullptr || totals_.empty()) return;
        std::ofstream file(path);
        for (const auto& [name, total] : totals_)
            file << name << ',' << total.count << ',' << total.microseconds << '\n';
    }

    void add_launch(cl_kernel kernel, cl_event event) {
        std::array<char, 256> name{};
        clGetKernelInfo(kernel, CL_KERNEL_FUNCTION_NAME, name.size(), name.data(), nullptr);
        const std::lock_guard lock(mutex_);
        launches_.emplace_back(name.data(), event);
    }

    void add_wait() {
        const std::lock_guard lock(mutex_);
        ++totals_["wait"].count;
        for (const auto& [name, event] : launches_) {
            clWaitForEvents(1, &event);
            ++totals_[name].count;
            totals_[name].microseconds +=
                1e-3 * static_cast<double>(time_of(event, CL_PROFILING_COMMAND_END) -
                                           time_of(event, CL_PROFILING_COMMAND_START));
            clReleaseEvent(event);
        }
        launches_.clear();
    }

private:
    struct Total {
        long count = 0;
        double microseconds = 0;
    };

    static cl_ulong time_of(cl_event event, cl_profiling_info which) {
        cl_ulong nanoseconds = 0;
        clGetEventProfilingInfo(event, which, sizeof nanoseconds, &nanoseconds, nullptr);
        return nanoseconds;
    }

    std::mutex mutex_;
    std::vector<std::pair<std::string, cl_event>> launches_;
    std::map<std::string, Total> totals_;
};

Profile profile;

}  // namespace

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name)
extern "C" {

cl_command_queue clCreateCommandQueue(cl_context context, cl_device_id device,
                                      cl_command_queue_properties properties, cl_int* error) {
    return REAL(clCreateCommandQueue)(context, device, properties | CL_QUEUE_PROFILING_ENABLE, error);
}

cl_int clEnqueueNDRangeKernel(cl_command_queue queue, cl_kernel kernel, cl_uint axes, const size_t* offset,
                              const size_t* items, const size_t* group, cl_uint count,
                              const cl_event* earlier, cl_event* event) {
    static const auto real = REAL(clEnqueueNDRangeKernel);
    cl_event own = nullptr;
    const cl_int status =
        real(queue, kernel, axes, offset, items, group, count, earlier, event != nullptr ? event : &own);
    if (own != nullptr) profile.add_launch(kernel, own);
    return status;
}

cl_int clEnqueueReadBuffer(cl_command_queue queue, cl_mem buffer, cl_bool waits, size_t offset, size_t size,
                           void* target, cl_uint count, const cl_event* earlier, cl_event* event) {
    static const auto real = REAL(clEnqueueReadBuffer);
    const cl_int status = real(queue, buffer, waits, offset, size, target, count, earlier, event);
    profile.add_wait();
    return status;
}
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name)

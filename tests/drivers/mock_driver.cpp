// With LD_PRELOAD, makes the real OpenCL driver pose as a lesser one. The environment says how:
//
//     MOCK_GPU           it is a GPU with 256 work-items, 16 KiB of local memory and 1 GiB in all
//     MOCK_KERNEL_GROUP  no kernel may have a larger work-group than this
//     MOCK_NO_DOUBLE     it has no double precision
//     MOCK_PLATFORM      the platform's name
//     MOCK_VERSION       the device's version
//     MOCK_REJECT        the compiler rejects a source that holds all of these words, separated by spaces
//     MOCK_STUCK         the compiler says so on standard output, and never finishes
//     MOCK_FROM, MOCK_TO the compiler mistakes the first text for the second
//
// Limits are both reported and enforced.

#include <CL/cl.h>
#include <dlfcn.h>

#include <algorithm>
#include <array>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <sstream>
#include <string>
#include <thread>

namespace {

constexpr std::size_t device_group = 256;
constexpr cl_ulong local_memory = 16 << 10;

#define REAL(function) reinterpret_cast<decltype(&(function))>(dlsym(RTLD_NEXT, #function))

std::string setting(const char* name) {
    const char* value = std::getenv(name);
    return value != nullptr ? value : "";
}

bool is_set(const char* name) {
    return !setting(name).empty();
}

std::size_t kernel_group() {
    return is_set("MOCK_KERNEL_GROUP") ? std::stoul(setting("MOCK_KERNEL_GROUP"))
           : is_set("MOCK_GPU")        ? device_group
                                       : SIZE_MAX;
}

/// The place for the answer to a query.
struct Answer {
    std::size_t size;
    void* value;
    std::size_t* written;

    cl_int give_bytes(const void* bytes, std::size_t count) const {
        if (written != nullptr) *written = count;
        if (value != nullptr && size < count) return CL_INVALID_VALUE;
        if (value != nullptr) std::memcpy(value, bytes, count);
        return CL_SUCCESS;
    }
    cl_int give(const std::string& text) const { return give_bytes(text.c_str(), text.size() + 1); }
    template <typename Value>
    cl_int give(const Value& number) const {
        return give_bytes(&number, sizeof(number));
    }
};

bool is_rejected(const std::string& source) {
    if (is_set("MOCK_NO_DOUBLE") && (source.find("#define DOUBLE 1") != std::string::npos ||
                                     source.find("double2 temp") != std::string::npos))
        return true;
    std::istringstream words(setting("MOCK_REJECT"));
    for (std::string word; words >> word;) {
        if (source.find(word) == std::string::npos) return false;
    }
    return is_set("MOCK_REJECT");
}

}  // namespace

extern "C" {

cl_int clGetPlatformInfo(cl_platform_id platform, cl_platform_info param_name, size_t param_value_size,
                         void* param_value, size_t* param_value_size_ret) {
    if (param_name == CL_PLATFORM_NAME && is_set("MOCK_PLATFORM"))
        return Answer{param_value_size, param_value, param_value_size_ret}.give(setting("MOCK_PLATFORM"));
    return REAL(clGetPlatformInfo)(platform, param_name, param_value_size, param_value, param_value_size_ret);
}

cl_int clGetDeviceInfo(cl_device_id device, cl_device_info param_name, size_t param_value_size,
                       void* param_value, size_t* param_value_size_ret) {
    const Answer answer{param_value_size, param_value, param_value_size_ret};
    if (param_name == CL_DEVICE_DOUBLE_FP_CONFIG && is_set("MOCK_NO_DOUBLE"))
        return answer.give(cl_device_fp_config{0});
    if (param_name == CL_DEVICE_VERSION && is_set("MOCK_VERSION"))
        return answer.give(setting("MOCK_VERSION"));
    switch (is_set("MOCK_GPU") ? param_name : 0) {
    case CL_DEVICE_TYPE: return answer.give(cl_device_type{CL_DEVICE_TYPE_GPU});
    case CL_DEVICE_MAX_WORK_GROUP_SIZE: return answer.give(device_group);
    case CL_DEVICE_MAX_WORK_ITEM_SIZES:
        return answer.give(std::array{device_group, device_group, device_group});
    case CL_DEVICE_LOCAL_MEM_SIZE: return answer.give(local_memory);
    case CL_DEVICE_GLOBAL_MEM_SIZE: return answer.give(cl_ulong{1} << 30);
    case CL_DEVICE_MAX_MEM_ALLOC_SIZE: return answer.give(cl_ulong{1} << 28);
    default:
        return REAL(clGetDeviceInfo)(device, param_name, param_value_size, param_value, param_value_size_ret);
    }
}

cl_int clGetKernelWorkGroupInfo(cl_kernel kernel, cl_device_id device, cl_kernel_work_group_info param_name,
                                size_t param_value_size, void* param_value, size_t* param_value_size_ret) {
    const cl_int status = REAL(clGetKernelWorkGroupInfo)(kernel, device, param_name, param_value_size,
                                                         param_value, param_value_size_ret);
    if (auto* limit = static_cast<std::size_t*>(param_value);
        param_name == CL_KERNEL_WORK_GROUP_SIZE && limit != nullptr)
        *limit = std::min(*limit, kernel_group());
    return status;
}

cl_program clCreateProgramWithSource(cl_context context, cl_uint count, const char** strings,
                                     const size_t* lengths, cl_int* errcode_ret) {
    std::string source;
    for (cl_uint i = 0; i < count; ++i)
        source.append(strings[i],
                      lengths != nullptr && lengths[i] > 0 ? lengths[i] : std::strlen(strings[i]));
    if (is_set("MOCK_STUCK")) {
        std::puts("stuck");
        std::fflush(stdout);
        while (true) std::this_thread::sleep_for(std::chrono::hours(1));
    }
    if (is_rejected(source)) source = "#error The mock rejects this.\n";
    if (const std::size_t at = source.find(setting("MOCK_FROM"));
        is_set("MOCK_FROM") && at != std::string::npos)
        source.replace(at, setting("MOCK_FROM").size(), setting("MOCK_TO"));
    const char* text = source.c_str();
    return REAL(clCreateProgramWithSource)(context, 1, &text, nullptr, errcode_ret);
}

cl_int clEnqueueNDRangeKernel(cl_command_queue command_queue, cl_kernel kernel, cl_uint work_dim,
                              const size_t* global_work_offset, const size_t* global_work_size,
                              const size_t* local_work_size, cl_uint num_events_in_wait_list,
                              const cl_event* event_wait_list, cl_event* event) {
    std::size_t group = 1;
    for (cl_uint axis = 0; local_work_size != nullptr && axis < work_dim; ++axis)
        group *= local_work_size[axis];
    if (group > kernel_group()) return CL_INVALID_WORK_GROUP_SIZE;
    cl_ulong used = 0;
    clGetKernelWorkGroupInfo(kernel, nullptr, CL_KERNEL_LOCAL_MEM_SIZE, sizeof(used), &used, nullptr);
    if (is_set("MOCK_GPU") && used > local_memory) return CL_OUT_OF_RESOURCES;
    return REAL(clEnqueueNDRangeKernel)(command_queue, kernel, work_dim, global_work_offset, global_work_size,
                                        local_work_size, num_events_in_wait_list, event_wait_list, event);
}
}

#include "engine/device/fft/vkfft.hpp"

#include <fmt/format.h>

#include <bit>
#include <clocale>
#include <mutex>
#include <span>

#include "engine/support/system/os.hpp"

namespace spinodal {
namespace {

/// PoCL offers a megabyte or more, but overflows its stack on a line that fills it.
std::uint64_t usable_local_memory(std::uint64_t offered) {
    return std::min<std::uint64_t>(offered, 128 << 10);
}

/// VkFFT's planner is not thread-safe, and has no place for a callback's data. So one plan is made at a time.
struct Planning {
    static inline std::mutex mutex;
    static inline thread_local Planning* current = nullptr;

    explicit Planning(Context& in) : context(in) { current = this; }
    Planning(const Planning&) = delete;
    Planning& operator=(const Planning&) = delete;

    static char* locale_name() {
        static std::string name = "C";
        return name.data();
    }

    static cl_program build(const char* source, cl_int* status) {
        try {
            cl::Program program = current->context.build(source).get();
            *status = CL_SUCCESS;
            return std::exchange(program(), nullptr);
        } catch (const std::exception& error) {
            current->failure = error.what();
            *status = CL_BUILD_PROGRAM_FAILURE;
            return nullptr;
        }
    }

    /// A driver may allow a kernel smaller work-groups than its device. VkFFT asks only the device, so it is
    /// told the least limit of its kernels so far.
    static cl_int device_info(cl_device_id device, cl_device_info name, std::size_t size, void* value,
                              std::size_t* written) {
        const cl_int status = clGetDeviceInfo(device, name, size, value, written);
        if (auto* bytes = static_cast<cl_ulong*>(value); name == CL_DEVICE_LOCAL_MEM_SIZE)
            *bytes = usable_local_memory(*bytes);
        if (name != CL_DEVICE_MAX_WORK_GROUP_SIZE && name != CL_DEVICE_MAX_WORK_ITEM_SIZES) return status;
        for (std::size_t& limit : std::span(static_cast<std::size_t*>(value), size / sizeof(std::size_t)))
            limit = std::min(limit, current->largest_group);
        return status;
    }

    static cl_kernel create_kernel(cl_program program, const char* name, cl_int* status) {
        cl_kernel kernel = clCreateKernel(program, name, status);
        const auto ask = [&](cl_kernel_work_group_info what, auto answer) {
            clGetKernelWorkGroupInfo(kernel, current->context.device().id, what, sizeof(answer), &answer,
                                     nullptr);
            return answer;
        };
        const Size3 group = ask(CL_KERNEL_COMPILE_WORK_GROUP_SIZE, Size3{});
        if (const std::size_t allowed = ask(CL_KERNEL_WORK_GROUP_SIZE, current->largest_group);
            group[0] * group[1] * group[2] > allowed)
            current->broken_limit = std::min(allowed, current->broken_limit.value_or(allowed));
        return kernel;
    }

    std::lock_guard<std::mutex> lock{mutex};
    Context& context;
    std::shared_ptr<void> locale = os::use_c_locale();
    std::string failure;
    std::size_t largest_group = context.device().largest_group;
    std::optional<std::size_t> broken_limit;
};

}  // namespace
}  // namespace spinodal

// VkFFT prints its kernels with sprintf, and switches the whole process to the C locale meanwhile, which
// would race with other threads. Planning switches its own thread alone. The kernels then go through the
// context, which caches them.
#define setlocale(category, locale) spinodal::Planning::locale_name()
#define clCreateProgramWithSource(context, count, source, length, status) \
    spinodal::Planning::build(*(source), status)
#define clBuildProgram(...) CL_SUCCESS
#define clGetDeviceInfo spinodal::Planning::device_info
#define clCreateKernel spinodal::Planning::create_kernel
#include <vkFFT.h>
#undef setlocale
#undef clCreateProgramWithSource
#undef clBuildProgram
#undef clGetDeviceInfo
#undef clCreateKernel

namespace spinodal {
namespace {

void check(VkFFTResult result, const std::string& detail = {}) {
    using enum PlanError::Cause;
    if (result == VKFFT_SUCCESS) return;
    const auto fail = [&](PlanError::Cause cause, const char* what, const char* cure) {
        throw PlanError(cause, fmt::format("{} (VkFFT's error {}). {}", what, static_cast<int>(result),
                                           detail.empty() ? cure : detail));
    };
    if (result == VKFFT_ERROR_MALLOC_FAILED || result == VKFFT_ERROR_FAILED_TO_ALLOCATE)
        fail(out_of_memory, "There is too little memory for this transform", "Try a smaller size.");
    if (result < VKFFT_ERROR_FAILED_TO_ALLOCATE)
        fail(unsupported, "This size cannot be transformed on this device",
             "Try a smaller one, or a product of 2, 3, 5 and 7.");
    fail(driver, "The OpenCL driver failed in a transform", "Try another size or device.");
}

/// Plans again, for smaller work-groups, until the driver allows those of every kernel.
void initialize(VkFFTApplication& application, const VkFFTConfiguration& configuration, Context& context) {
    for (Planning planning(context);;) {
        const VkFFTResult result = initializeVkFFT(&application, configuration);
        check(result, planning.failure);
        const std::optional<std::size_t> limit = std::exchange(planning.broken_limit, {});
        if (!limit) return;
        deleteVkFFT(&application);
        application = {};
        planning.largest_group = std::bit_floor(std::min(*limit, planning.largest_group - 1));
        if (planning.largest_group < 8) {
            throw PlanError(
                PlanError::Cause::unsupported,
                "This size needs larger work-groups than the driver allows. Try another size or device.");
        }
    }
}

/// Whether a real row goes as a complex one of half its length. VkFFT 1.3 renamed the member.
bool halves_rows(const auto& plan) {
    if constexpr (requires { plan.bigSequenceEvenR2C; }) {
        return plan.bigSequenceEvenR2C != 0;
    } else {
        return plan.multiUploadR2C != 0;
    }
}

std::size_t complex_bytes(const Transform& transform) {
    return 2 * real_bytes(transform.precision);
}

/// The extent of its complex side.
std::array<std::size_t, 4> modes_of(const Transform& transform) {
    return (transform.type == Transform::Type::r2c ? transform.output() : transform.input()).extent;
}

/// At most what Bluestein's convolution pads it to.
std::size_t padded(std::size_t points) {
    return Vkfft::is_smooth(points) ? points : std::bit_ceil(2 * points) / 4 * 5;
}

/// Whether a work-group holds a whole line, at that many bytes a point.
bool fits_group(const Device& device, std::size_t points, std::size_t bytes) {
    const std::size_t local = usable_local_memory(device.local_memory) - 16;  // NVIDIA's driver keeps some.
    const bool may_be_power = std::has_single_bit(points) || !Vkfft::is_smooth(points);
    return padded(points) * bytes <= (may_be_power ? std::bit_floor(local) : local);
}

/// The real numbers of the scratch array for an axis that takes several passes, at that padded length.
std::size_t scratch_for(const Transform& transform, std::size_t points, std::size_t length) {
    const auto [x, y, z, batch] = modes_of(transform);
    return 2 * ((x * y * z * length + points - 1) / points) * batch;
}

}  // namespace

/// VkFFT keeps pointers to all of these.
struct Vkfft::Library {
    cl::Context context;
    cl::Device device;
    cl_mem input = nullptr;
    cl_mem data = nullptr;
    cl_mem scratch = nullptr;
    std::uint64_t bytes = 0;
    std::uint64_t scratch_bytes = 0;
    VkFFTApplication application{};
};

Vkfft::Vkfft(Context& context, const Transform& transform, const PlanOptions& options)
    : library_(new Library{context.handle(), cl::Device(context.device().id)}) {
    VkFFTConfiguration configuration{};
    std::size_t cells = 1;
    for (const std::size_t points : transform.size) {
        if (points > 1) configuration.size[configuration.FFTdim++] = points;
    }
    configuration.numberBatches = transform.batch;
    configuration.performR2C = transform.type == Transform::Type::c2c ? 0 : 1;
    // With several axes, VkFFT pairs only rows of one array.
    configuration.disableMergeSequencesR2C = configuration.FFTdim == 1 && !options.pairs_lines ? 1 : 0;
    configuration.makeForwardPlanOnly = transform.type == Transform::Type::r2c ? 1 : 0;
    configuration.makeInversePlanOnly = transform.type == Transform::Type::c2r ? 1 : 0;
    configuration.doublePrecision = transform.precision == Precision::fp64 ? 1 : 0;
    configuration.useLUT = 1;  // Native sines are too coarse.
    configuration.aimThreads = options.threads;
    configuration.coalescedMemory = options.coalesced;
    configuration.performBandwidthBoost = options.boost;
    configuration.device = &library_->device();
    configuration.context = &library_->context();

    library_->bytes = scratch_for(transform, 1, 1) * real_bytes(transform.precision);
    library_->scratch_bytes =
        std::max(library_->bytes,
                 estimate_scratch(context.device(), transform, options) * real_bytes(transform.precision));
    configuration.useUint64 = library_->scratch_bytes >= 1ULL << 34 ? 1 : 0;
    // VkFFT 1.3 asks to be promised a padded complex copy of the data, even for a plan that uses no scratch.
    if (VkFFTGetVersion() >= 10300) library_->scratch_bytes *= 8;
    configuration.buffer = &library_->data;
    configuration.bufferSize = &library_->bytes;
    configuration.userTempBuffer = 1;
    configuration.tempBuffer = &library_->scratch;
    configuration.tempBufferSize = &library_->scratch_bytes;
    if (!transform.in_place) {
        configuration.isInputFormatted = 1;
        configuration.inputBuffer = &library_->input;
        configuration.inputBufferSize = &library_->bytes;
        for (int axis = 0; axis < 3; ++axis)
            configuration.inputBufferStride[axis] = cells *=
                std::max<std::size_t>(configuration.size[axis], 1);
    }

    VkFFTApplication& application = library_->application;
    initialize(application, configuration, context);
    const VkFFTPlan& plan =
        *(application.localFFTPlan != nullptr ? application.localFFTPlan : application.localFFTPlan_inverse);
    for (std::size_t axis = 0; axis < configuration.FFTdim; ++axis) {
        if (plan.numAxisUploads[axis] == 1) continue;
        const std::size_t points = configuration.size[axis] / (axis == 0 && halves_rows(plan) ? 2 : 1);
        scratch_size_ =
            std::max(scratch_size_, scratch_for(transform, points, plan.actualFFTSizePerAxis[axis][axis]));
    }
}

Vkfft::~Vkfft() {
    deleteVkFFT(&library_->application);
}

std::string Vkfft::version() {
    const int number = VkFFTGetVersion();
    return fmt::format("{}.{}.{}", number / 10000, number / 100 % 100, number % 100);
}

bool Vkfft::is_smooth(std::size_t points) {
    return has_only_factors(points, {2, 3, 5, 7, 11, 13});
}

bool Vkfft::has_real_transform(const Device& device, const Transform& transform) {
    const std::size_t points = transform.size[0];
    return points > 2 && (points % 2 == 0 || fits_group(device, points, complex_bytes(transform)));
}

std::size_t Vkfft::estimate_scratch(const Device& device, const Transform& transform,
                                    const PlanOptions& options) {
    const std::size_t coalesced = options.coalesced != 0 ? options.coalesced : device.coalesced_bytes;
    std::size_t bytes = complex_bytes(transform);
    std::size_t most = 0;
    for (std::size_t points : transform.size) {
        if (points == 1) continue;
        // A real row that is too long goes as a complex one of half its length.
        if (bytes == complex_bytes(transform) && transform.type != Transform::Type::c2c &&
            !fits_group(device, points, bytes))
            points /= 2;
        if (!fits_group(device, points, bytes))
            most = std::max(most, scratch_for(transform, points, padded(points)));
        bytes = coalesced;
    }
    return most;
}

void Vkfft::enqueue(cl::CommandQueue queue, Direction direction, const cl::Buffer& input,
                    const cl::Buffer& data, const cl::Buffer& scratch) {
    library_->input = input();
    library_->data = data();
    library_->scratch = scratch();
    VkFFTLaunchParams launch{};
    launch.commandQueue = &queue();
    check(VkFFTAppend(&library_->application, direction == Direction::forward ? -1 : 1, &launch));
}

}  // namespace spinodal

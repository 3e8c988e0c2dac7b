#include "engine/fft/plan.hpp"

#include <fmt/core.h>

#include <clocale>
#include <mutex>

// VkFFT prints its kernels with sprintf, and switches the whole process to the C locale meanwhile, which
// would race with other threads. Planning here switches its own thread alone.
#define setlocale(category, locale) (static_cast<char*>(nullptr))
#include <vkFFT.h>
#undef setlocale

namespace spinodal {
namespace {

class ThreadInCLocale {
public:
    ThreadInCLocale() = default;
    ThreadInCLocale(const ThreadInCLocale&) = delete;
    ThreadInCLocale& operator=(const ThreadInCLocale&) = delete;
    ~ThreadInCLocale() { freelocale(uselocale(previous_)); }

private:
    locale_t previous_ = uselocale(newlocale(LC_ALL_MASK, "C", nullptr));
};

void check(VkFFTResult result) {
    if (result == VKFFT_SUCCESS) return;
    throw std::runtime_error(fmt::format(
        "VkFFT cannot transform this grid on this device (its error {}). Try a smaller grid, or sizes that "
        "are products of 2, 3, 5 and 7.",
        static_cast<int>(result)));
}

}  // namespace

/// VkFFT keeps pointers to all of these.
struct Plan::Library {
    cl::CommandQueue queue;
    cl::Context context = queue.getInfo<CL_QUEUE_CONTEXT>();
    cl::Device device = queue.getInfo<CL_QUEUE_DEVICE>();
    cl::Buffer data;
    std::uint64_t bytes = 0;
    VkFFTApplication application{};
    bool planned = false;

    void append(int direction) {
        VkFFTLaunchParams launch{};
        launch.commandQueue = &queue();
        if (planned) check(VkFFTAppend(&application, direction, &launch));
    }
};

Plan::Plan(const cl::CommandQueue& queue, const Buffer& data, const Size3& size, std::size_t batch, Kind kind,
           Precision precision)
    : library_(
          new Library{.queue = queue, .data = data.handle(), .bytes = data.size() * real_bytes(precision)}) {
    VkFFTConfiguration configuration{};
    for (const std::size_t points : size) {
        if (points > 1) configuration.size[configuration.FFTdim++] = points;
    }
    if (configuration.FFTdim == 0) return;  // One point is its own transform.
    configuration.numberBatches = batch;
    configuration.performR2C = kind == Kind::real ? 1 : 0;
    configuration.doublePrecision = precision == Precision::fp64 ? 1 : 0;
    configuration.useLUT = 1;  // Native sines are too coarse.
    configuration.device = &library_->device();
    configuration.context = &library_->context();
    configuration.buffer = &library_->data();
    configuration.bufferSize = &library_->bytes;

    static std::mutex planning;  // VkFFT's planner is not thread-safe.
    const std::lock_guard lock(planning);
    const ThreadInCLocale locale;
    check(initializeVkFFT(&library_->application, configuration));
    library_->planned = true;
}

Plan::~Plan() {
    if (library_->planned) deleteVkFFT(&library_->application);
}

void Plan::forward() {
    library_->append(-1);
}

void Plan::inverse() {
    library_->append(1);
}

}  // namespace spinodal

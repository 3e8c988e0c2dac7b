#include "engine/device/compute/readback.hpp"

namespace spinodal {

PinnedMemory::PinnedMemory(Queue queue, std::size_t bytes) : queue_(std::move(queue)) {
    if (queue_.shared() != nullptr) {
        plain_.resize(bytes);
        bytes_ = plain_;
        return;
    }
    buffer_ = cl::Buffer(queue_.context(), CL_MEM_ALLOC_HOST_PTR, bytes);
    void* place = queue_.handle().enqueueMapBuffer(buffer_, CL_TRUE, CL_MAP_READ | CL_MAP_WRITE, 0, bytes);
    bytes_ = {static_cast<std::byte*>(place), bytes};
}

PinnedMemory::~PinnedMemory() {
    try {
        if (buffer_() != nullptr) queue_.handle().enqueueUnmapMemObject(buffer_, bytes_.data());
        queue_.finish();
    } catch (const std::exception&) {  // NOLINT(bugprone-empty-catch)
        // A device that has failed copies nothing more.
    }
}

void Readback::start(const Buffer& source, std::size_t offset, std::size_t count) {
    queue_ = source.queue();
    precision_ = source.precision();
    count_ = count;
    const std::size_t width = real_bytes(precision_);
    if (!memory_ || memory_->bytes().size() < count * width)
        memory_ = std::make_unique<PinnedMemory>(queue_, count * width);
    queue_.start_reading(source.memory(), offset * width, memory_->bytes().first(count * width));
}

std::vector<double> Readback::finish() const {
    queue_.finish();
    const auto widened_from = [&]<typename Real>(Real) {
        const auto* first = reinterpret_cast<const Real*>(memory_->bytes().data());
        return std::vector<double>(first, first + count_);
    };
    return precision_ == Precision::fp64 ? widened_from(0.0) : widened_from(0.0F);
}

}  // namespace spinodal

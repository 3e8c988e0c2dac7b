#include "engine/device/compute/buffer.hpp"

#include <algorithm>

namespace spinodal {

Buffer::Buffer(cl::CommandQueue queue, Precision precision, std::size_t size)
    : queue_(std::move(queue)),
      width_(real_bytes(precision)),
      size_(size),
      memory_(queue_.getInfo<CL_QUEUE_CONTEXT>(), CL_MEM_READ_WRITE,
              std::max<std::size_t>(size, 1) * width_) {
    clear();
}

cl::Buffer Buffer::part(std::size_t start, std::size_t end) const {
    const cl_buffer_region region{start * width_, (end - start) * width_};
    return cl::Buffer(memory_).createSubBuffer(CL_MEM_READ_WRITE, CL_BUFFER_CREATE_TYPE_REGION, &region);
}

void Buffer::write(std::span<const double> values, std::size_t offset) {
    if (values.empty()) return;
    const void* data = values.data();
    std::vector<float> narrowed;
    if (width_ == sizeof(float)) {
        narrowed = converted<float>(values);
        data = narrowed.data();
    }
    queue_.enqueueWriteBuffer(memory_, CL_TRUE, offset * width_, values.size() * width_, data);
}

void Buffer::write_exactly(const Numbers& numbers) {
    const std::span<const std::byte> bytes = bytes_of(numbers);
    if (bytes.empty() || bytes.size() != count_of(numbers) * width_) return write(widened(numbers));
    queue_.enqueueWriteBuffer(memory_, CL_TRUE, 0, bytes.size(), bytes.data());
}

std::vector<double> Buffer::read(std::size_t offset, std::size_t count) const {
    return widened(read_exactly(offset, count));
}

Numbers Buffer::read_exactly(std::size_t offset, std::size_t count) const {
    const auto read_as = [&](auto number) -> Numbers {
        auto values = zeros<std::vector<decltype(number)>>(count);
        if (count > 0)
            queue_.enqueueReadBuffer(memory_, CL_TRUE, offset * width_, count * width_, values.data());
        return values;
    };
    return width_ == sizeof(double) ? read_as(0.0) : read_as(0.0F);
}

void Buffer::clear() {
    fill(0, 0, size_);
}

void Buffer::fill(double value, std::size_t offset, std::size_t count) {
    // NVIDIA's driver never ends a fill of 8 GiB.
    constexpr std::size_t at_once = std::size_t{1} << 27;
    // From an offset of 2³¹ numbers on, it faults or misses the place (580.178). A part may start anywhere.
    constexpr std::size_t window = std::size_t{1} << 31;
    for (const std::size_t end = offset + count; offset < end;) {
        const std::size_t start = offset / window * window;
        const std::size_t next = std::min({end, offset + at_once, start + window});
        const cl::Buffer target = start == 0 ? memory_ : part(start, next);
        const auto fill_with = [&](auto number) {
            queue_.enqueueFillBuffer(target, number, (offset - start) * width_, (next - offset) * width_);
        };
        width_ == sizeof(double) ? fill_with(value) : fill_with(static_cast<float>(value));
        offset = next;
    }
}

void Buffer::copy_from(const Buffer& source, std::size_t source_offset, std::size_t count,
                       std::size_t offset) {
    queue_.enqueueCopyBuffer(source.memory_, memory_, source_offset * width_, offset * width_,
                             count * width_);
}

}  // namespace spinodal

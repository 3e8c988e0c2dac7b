#include "engine/device/compute/buffer.hpp"

#include <algorithm>

namespace spinodal {

Buffer::Buffer(Queue queue, Precision precision, std::size_t size)
    : queue_(std::move(queue)),
      width_(real_bytes(precision)),
      size_(size),
      memory_(queue_.allocate(size * width_)) {
    clear();
}

Memory Buffer::part(std::size_t start, std::size_t end) const {
    return memory_.part(start * width_, (end - start) * width_);
}

void Buffer::write(std::span<const double> values, std::size_t offset) {
    if (width_ == sizeof(double)) return queue_.write(memory_, offset * width_, std::as_bytes(values));
    const std::vector<float> narrowed = converted<float>(values);
    queue_.write(memory_, offset * width_, std::as_bytes(std::span(narrowed)));
}

void Buffer::write_exactly(const Numbers& numbers) {
    const std::span<const std::byte> bytes = bytes_of(numbers);
    if (bytes.empty() || bytes.size() != count_of(numbers) * width_) return write(widened(numbers));
    queue_.write(memory_, 0, bytes);
}

std::vector<double> Buffer::read(std::size_t offset, std::size_t count) const {
    return widened(read_exactly(offset, count));
}

Numbers Buffer::read_exactly(std::size_t offset, std::size_t count) const {
    const auto read_as = [&](auto number) -> Numbers {
        auto values = zeros<std::vector<decltype(number)>>(count);
        queue_.read(memory_, offset * width_, std::as_writable_bytes(std::span(values)));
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
        const Memory target = start == 0 ? memory_ : part(start, next);
        const auto fill_with = [&](auto number) {
            queue_.fill(target, (offset - start) * width_, (next - offset) * width_,
                        std::as_bytes(std::span(&number, 1)));
        };
        width_ == sizeof(double) ? fill_with(value) : fill_with(static_cast<float>(value));
        offset = next;
    }
}

void Buffer::copy_from(const Buffer& source, std::size_t source_offset, std::size_t count,
                       std::size_t offset) {
    queue_.copy(source.memory_, source_offset * width_, memory_, offset * width_, count * width_);
}

}  // namespace spinodal

#include "engine/device/compute/queue.hpp"

#include <cstring>

#include "engine/device/compute/shared_launches.hpp"

namespace spinodal {

struct Queue::Notes {
    std::shared_ptr<SharedLaunches> shared;
    std::vector<Command> commands = {};
    bool is_handle_busy = false;  ///< Something may have been enqueued there since the last wait.
};

Queue::Queue(std::shared_ptr<SharedLaunches> shared)
    : handle_(shared->queue()), notes_(std::make_shared<Notes>(Notes{std::move(shared)})) {}

SharedLaunches* Queue::shared() const {
    return notes_ ? notes_->shared.get() : nullptr;
}

Memory Queue::allocate(std::size_t bytes) const {
    bytes = std::max<std::size_t>(bytes, sizeof(double));
    if (Memory part = notes_ ? notes_->shared->allocate(bytes) : Memory()) return part;
    return Memory(cl::Buffer(context(), CL_MEM_READ_WRITE, bytes));
}

void Queue::note(Command command) const {
    notes_->commands.push_back(std::move(command));
}

bool Queue::has_noted(const Command& move) const {
    if (!SharedLaunches::can_make(move)) return false;
    note(move);
    return true;
}

void Queue::copy(const Memory& from, std::size_t from_offset, const Memory& to, std::size_t to_offset,
                 std::size_t bytes) const {
    if (notes_ && has_noted({.from = {from, from_offset}, .to = {to, to_offset}, .bytes = bytes})) return;
    handle().enqueueCopyBuffer(from.handle(), to.handle(), from_offset, to_offset, bytes);
}

void Queue::fill(const Memory& to, std::size_t offset, std::size_t bytes,
                 std::span<const std::byte> pattern) const {
    std::array<std::uint32_t, 2> words{};
    std::memcpy(words.data(), pattern.data(), sizeof words[0]);
    std::memcpy(&words[1], pattern.last(sizeof words[1]).data(), sizeof words[1]);
    if (notes_ && has_noted({.to = {to, offset}, .bytes = bytes, .pattern = words})) return;
    const auto fill_with = [&](auto value) { handle().enqueueFillBuffer(to.handle(), value, offset, bytes); };
    pattern.size() == sizeof words ? fill_with(words) : fill_with(words[0]);
}

void Queue::start_reading(const Memory& from, std::size_t offset, std::span<std::byte> to) const {
    if (to.empty() ||
        (notes_ && has_noted({.from = {from, offset}, .bytes = to.size(), .to_host = to.data()})))
        return;
    handle().enqueueReadBuffer(from.handle(), CL_FALSE, offset, to.size(), to.data());
}

void Queue::read(const Memory& from, std::size_t offset, std::span<std::byte> to) const {
    if (to.empty()) return;
    if (notes_ && has_noted({.from = {from, offset}, .bytes = to.size(), .to_host = to.data()}))
        return finish();
    handle().enqueueReadBuffer(from.handle(), CL_TRUE, offset, to.size(), to.data());
}

void Queue::write(const Memory& to, std::size_t offset, std::span<const std::byte> from) const {
    if (from.empty()) return;
    if (notes_ && has_noted({.to = {to, offset}, .bytes = from.size(), .from_host = from.data()}))
        return finish();
    handle().enqueueWriteBuffer(to.handle(), CL_TRUE, offset, from.size(), from.data());
}

void Queue::finish() const {
    if (notes_ && !notes_->commands.empty()) {
        notes_->shared->carry_out(std::exchange(notes_->commands, {}));
    } else if (!notes_ || notes_->is_handle_busy) {
        handle_.finish();
    }
    if (notes_) notes_->is_handle_busy = false;
}

const cl::CommandQueue& Queue::handle() const {
    if (!notes_) return handle_;
    if (!notes_->commands.empty()) finish();
    notes_->is_handle_busy = true;
    return handle_;
}

}  // namespace spinodal

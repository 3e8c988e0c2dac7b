#include "engine/device/compute/memory.hpp"

#include <algorithm>

namespace spinodal {

struct Memory::Block {
    cl::Buffer whole;
    cl_buffer_region region{};  ///< Of size 0 where it is the whole.
    /// Keeps a part of an arena from being handed out again.
    std::shared_ptr<void> lease = {};
    cl::Buffer part = {};
    std::once_flag has_part = {};
};

Memory::Memory(cl::Buffer handle) {
    if (handle() != nullptr) block_.reset(new Block{std::move(handle)});
}

const cl::Buffer& Memory::handle() const {
    static const cl::Buffer none;
    if (!block_) return none;
    if (block_->region.size == 0) return block_->whole;
    std::call_once(block_->has_part, [&] {
        block_->part =
            block_->whole.createSubBuffer(CL_MEM_READ_WRITE, CL_BUFFER_CREATE_TYPE_REGION, &block_->region);
    });
    return block_->part;
}

Memory Memory::part(std::size_t start, std::size_t bytes) const {
    Memory made;
    made.block_.reset(new Block{block_->whole, {block_->region.origin + start, bytes}, block_->lease});
    return made;
}

std::optional<std::size_t> Memory::place() const {
    return block_ && block_->lease ? std::optional(block_->region.origin) : std::nullopt;
}

Arena::Arena(const cl::Context& context, std::size_t bytes)
    : whole_(context, CL_MEM_READ_WRITE, bytes),
      alignment_(std::max<std::size_t>(
          256, context.getInfo<CL_CONTEXT_DEVICES>().front().getInfo<CL_DEVICE_MEM_BASE_ADDR_ALIGN>() / 8)),
      free_{{0, bytes}} {}

Memory Arena::allocate(std::size_t bytes) {
    const std::size_t size = (bytes + alignment_ - 1) / alignment_ * alignment_;
    std::unique_lock lock(mutex_);
    const auto found = std::ranges::find_if(free_, [&](const auto& each) { return each.second >= size; });
    if (found == free_.end()) return {};
    const std::size_t start = found->first;
    if (found->second > size) free_.emplace(start + size, found->second - size);
    free_.erase(found);
    lock.unlock();

    Memory made;
    const auto give_back = [arena = shared_from_this(), start, size](void*) { arena->release(start, size); };
    made.block_.reset(new Memory::Block{whole_, {start, size}, std::shared_ptr<void>(this, give_back)});
    return made;
}

void Arena::release(std::size_t start, std::size_t bytes) {
    const std::lock_guard lock(mutex_);
    if (const auto next = free_.extract(start + bytes)) bytes += next.mapped();
    const auto after = free_.lower_bound(start);
    if (after != free_.begin() && std::prev(after)->first + std::prev(after)->second == start) {
        std::prev(after)->second += bytes;
    } else {
        free_.emplace(start, bytes);
    }
}

}  // namespace spinodal

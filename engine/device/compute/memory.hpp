#pragma once

#include <CL/opencl.hpp>
#include <map>
#include <memory>
#include <mutex>
#include <optional>

namespace spinodal {

/// Bytes on a device. Copies refer to the same ones, which last as long as any of them.
class Memory {
public:
    /// A kernel gets a null pointer for this.
    Memory() = default;
    explicit Memory(cl::Buffer handle);

    explicit operator bool() const { return block_ != nullptr; }
    bool operator==(const Memory&) const = default;

    const cl::Buffer& handle() const;
    /// `start` must suit the device's alignment.
    Memory part(std::size_t start, std::size_t bytes) const;
    /// Where it starts in its Arena, if it lies in one.
    std::optional<std::size_t> place() const;

private:
    friend class Arena;
    struct Block;

    std::shared_ptr<Block> block_;
};

/// One large buffer that is handed out in parts, so that a kernel can reach any of them by its place. Any
/// thread may use it.
class Arena : public std::enable_shared_from_this<Arena> {
public:
    Arena(const cl::Context& context, std::size_t bytes);

    const cl::Buffer& whole() const { return whole_; }
    /// The first free part that is large enough, or else no memory.
    Memory allocate(std::size_t bytes);

private:
    void release(std::size_t start, std::size_t bytes);

    cl::Buffer whole_;
    std::size_t alignment_;
    std::mutex mutex_;
    std::map<std::size_t, std::size_t> free_;  ///< Sizes by their starts.
};

}  // namespace spinodal

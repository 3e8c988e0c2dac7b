#pragma once

#include <condition_variable>
#include <functional>
#include <list>
#include <mutex>

#include "engine/device/compute/cache.hpp"
#include "engine/device/compute/device.hpp"
#include "engine/support/system/os.hpp"

namespace spinodal {

/// Drivers compile one program at a time in each process. So where several wait, other processes compile some
/// of them into the cache. Those are only a shortcut: whatever none has finished is compiled here.
class CompilerPool {
public:
    /// The environment's name for the program that helps. It is started as `PROGRAM compile KEY --device=N`,
    /// and builds the source that the cache has for that key. It gives up when its standard input ends.
    static constexpr const char* program_variable = "SPINODAL_COMPILER";

    /// Without a program, or with no room for helpers, it does nothing.
    CompilerPool(Cache cache, int device, std::string program, int most_helpers)
        : cache_(std::move(cache)),
          device_(device),
          program_(std::move(program)),
          most_helpers_(most_helpers) {}

    /// As many as the cores and the device's memory allow.
    static int helpers_for(const Device& device);

    bool has_helpers() const { return !program_.empty() && most_helpers_ > 0; }
    /// Returns once a helper has left the source's entry in the cache, or else after it has called `compile`.
    void share(const std::string& source, const std::function<void()>& compile);

private:
    struct Waiting {
        bool is_unhelped = true;
        std::size_t size = 0;

        auto operator<=>(const Waiting&) const = default;  // NOLINT(modernize-use-nullptr)
    };

    void start_helper(const std::string& source);

    Cache cache_;
    int device_;
    std::string program_;
    int most_helpers_;

    std::mutex mutex_;
    std::condition_variable changed_;
    int compiling_ = 0;  ///< In this process.
    std::list<Waiting> waiting_;
    os::Helpers helpers_;
};

}  // namespace spinodal

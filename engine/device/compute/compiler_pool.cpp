#include "engine/device/compute/compiler_pool.hpp"

#include <algorithm>
#include <thread>
#include <utility>

#include "engine/support/system/environment.hpp"
#include "engine/support/text/digest.hpp"

namespace spinodal {

int CompilerPool::helpers_for(const Device& device) {
    // Each has a context, which takes up to half a GiB. Two cores are left to this process.
    return std::min({usable_cores() - 2, static_cast<int>(device.memory / (std::uint64_t{3} << 30)), 12});
}

void CompilerPool::share(const std::string& source, const std::function<void()>& compile) {
    if (!has_helpers()) return compile();
    constexpr std::chrono::milliseconds moment(10);
    std::unique_lock lock(mutex_);
    const auto own = waiting_.insert(waiting_.end(), {.size = source.size()});
    lock.unlock();
    std::this_thread::sleep_for(moment);  // A run asks for its programs one after the other.
    lock.lock();
    // Two at a time overlap a little. Those without a helper go first, and then the longest, which may beat
    // its helper.
    while (compiling_ == 2 || *own < std::ranges::max(waiting_)) {
        if (compiling_ == 2 && own->is_unhelped && std::cmp_less(helpers_.count_running(), most_helpers_)) {
            start_helper(source);
            own->is_unhelped = false;
        }
        changed_.wait_for(lock, moment);
        if (!own->is_unhelped && cache_.has(source)) {
            waiting_.erase(own);
            return;
        }
    }
    waiting_.erase(own);
    ++compiling_;
    lock.unlock();
    const std::shared_ptr<void> at_the_end(nullptr, [&](void*) {
        const std::lock_guard again(mutex_);
        --compiling_;
        changed_.notify_all();
    });
    compile();
}

void CompilerPool::start_helper(const std::string& source) {
    const std::string key = digest_of(source);
    cache_.write(key, source);
    // NVIDIA's contexts are made one at a time, and three times as fast with a single queue of work.
    helpers_.start({program_, "compile", key, "--device=" + std::to_string(device_)},
                   "CUDA_DEVICE_MAX_CONNECTIONS=1");
}

}  // namespace spinodal

#include "engine/compute/compiler_pool.hpp"

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <thread>

#include "engine/text/digest.hpp"

namespace spinodal {

CompilerPool::~CompilerPool() {
    for (const int helper : helpers_) kill(helper, SIGKILL);
    for (const int helper : helpers_) waitpid(helper, nullptr, 0);
    for (const int end : lifeline_) {
        if (end >= 0) close(end);
    }
}

int CompilerPool::helpers_for(const Device& device) {
    // Each has a context, which takes up to half a GiB. Two cores are left to this process.
    return std::min({static_cast<int>(std::thread::hardware_concurrency()) - 2,
                     static_cast<int>(device.memory / (std::uint64_t{3} << 30)), 12});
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
        std::erase_if(helpers_, [](int helper) { return waitpid(helper, nullptr, WNOHANG) != 0; });
        if (compiling_ == 2 && own->is_unhelped && std::ssize(helpers_) < most_helpers_) {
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
    if (lifeline_[0] < 0 && pipe2(lifeline_.data(), O_CLOEXEC) != 0) return;
    std::string key = digest_of(source);
    cache_.write(key, source);
    std::string device = "--device=" + std::to_string(device_);
    std::string command = "compile";
    const std::array<char*, 5> arguments{program_.data(), command.data(), key.data(), device.data(), nullptr};
    // NVIDIA's contexts are made one at a time, and three times as fast with a single queue of work.
    std::string one_queue = "CUDA_DEVICE_MAX_CONNECTIONS=1";
    std::vector<char*> environment{one_queue.data()};
    for (char** variable = environ; environment.back() != nullptr; ++variable)
        environment.push_back(*variable);

    posix_spawn_file_actions_t files;
    posix_spawn_file_actions_init(&files);
    posix_spawn_file_actions_adddup2(&files, lifeline_[0], STDIN_FILENO);
    for (const int file : {STDOUT_FILENO, STDERR_FILENO})
        posix_spawn_file_actions_addopen(&files, file, "/dev/null", O_RDWR, 0);
    posix_spawn_file_actions_addclosefrom_np(&files, 3);
    if (pid_t helper = 0;
        posix_spawn(&helper, program_.c_str(), &files, nullptr, arguments.data(), environment.data()) == 0)
        helpers_.push_back(helper);
    posix_spawn_file_actions_destroy(&files);
}

}  // namespace spinodal

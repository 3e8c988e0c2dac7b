#pragma once

#include <condition_variable>
#include <deque>
#include <functional>
#include <thread>

namespace spinodal {

/// Does jobs in order on a thread of its own. After one has failed it skips the rest, and its error comes out
/// of the next call.
class BackgroundWriter {
public:
    BackgroundWriter();

    /// `bytes` is the memory that the job holds. It waits only where a gigabyte is waiting for the disk
    /// already.
    void post(std::function<void()> job, std::size_t bytes = 0);
    /// Whether some job that holds memory is not done yet.
    bool is_loaded();
    void wait();

private:
    struct Job {
        std::function<void()> work;
        std::size_t bytes;
    };

    void wake();
    void serve(const std::stop_token& stop);

    std::mutex mutex_;
    std::condition_variable_any changed_;
    std::deque<Job> jobs_;
    std::size_t bytes_ = 0;
    std::exception_ptr error_;
    bool is_resting_ = false;  ///< For a moment, so that light jobs gather and do not each wake the thread.
    std::jthread thread_;
};

}  // namespace spinodal

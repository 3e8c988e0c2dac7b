#include "engine/io/results/background_writer.hpp"

namespace spinodal {

BackgroundWriter::BackgroundWriter() : thread_(std::bind_front(&BackgroundWriter::serve, this)) {}

void BackgroundWriter::post(std::function<void()> job, std::size_t bytes) {
    std::unique_lock lock(mutex_);
    changed_.wait(lock, [&] { return bytes == 0 || bytes_ < 1 << 30; });
    if (error_) std::rethrow_exception(error_);
    jobs_.push_back({std::move(job), bytes});
    bytes_ += bytes;
    if (!is_resting_ || bytes > 0) wake();
}

bool BackgroundWriter::is_loaded() {
    const std::lock_guard lock(mutex_);
    return bytes_ > 0;
}

void BackgroundWriter::wait() {
    std::unique_lock lock(mutex_);
    wake();
    changed_.wait(lock, [&] { return jobs_.empty(); });
    if (error_) std::rethrow_exception(error_);
}

void BackgroundWriter::wake() {
    is_resting_ = false;
    changed_.notify_all();
}

void BackgroundWriter::serve(const std::stop_token& stop) {
    std::unique_lock lock(mutex_);
    while (changed_.wait(lock, stop, [&] { return !jobs_.empty(); })) {
        const Job& job = jobs_.front();
        std::exception_ptr error = error_;
        lock.unlock();
        try {
            if (!error) job.work();
        } catch (const std::exception&) {
            error = std::current_exception();
        }
        lock.lock();
        error_ = error;
        bytes_ -= job.bytes;
        jobs_.pop_front();
        changed_.notify_all();
        if (!jobs_.empty()) continue;
        is_resting_ = true;
        changed_.wait_for(lock, stop, std::chrono::milliseconds(50), [&] { return !is_resting_; });
        is_resting_ = false;
    }
}

}  // namespace spinodal

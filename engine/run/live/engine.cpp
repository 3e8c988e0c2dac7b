#include "engine/run/live/engine.hpp"

#include "engine/run/live/live_loop.hpp"

namespace spinodal {

Engine::Engine(FrameTarget& target, std::function<void()> notify)
    : notify_(std::move(notify)),
      thread_([this, &target](const std::stop_token& stop) { serve(stop, target); }) {}

void Engine::request(Request request) {
    post([request = std::move(request)](LiveLoop& loop) { loop.request(request); });
}

void Engine::set_running(bool running) {
    post([running](LiveLoop& loop) { loop.set_running(running); });
}

void Engine::step() {
    post(&LiveLoop::step);
}

void Engine::watch(const Watch& watch) {
    post([watch](LiveLoop& loop) { loop.watch(watch); });
}

void Engine::paint(const Dab& dab, bool starts_stroke) {
    post([=](LiveLoop& loop) { loop.paint(dab, starts_stroke); });
}

template <typename Result>
std::future<Result> Engine::ask(std::function<Result(LiveLoop&)> question) {
    const auto task = std::make_shared<std::packaged_task<Result(LiveLoop&)>>(std::move(question));
    std::future<Result> result = task->get_future();
    post([task](LiveLoop& loop) { (*task)(loop); });
    return result;
}

std::future<Capture> Engine::capture(Quantity quantity) {
    return ask<Capture>([quantity](LiveLoop& loop) { return loop.capture(quantity); });
}

std::future<FieldValues> Engine::field_values() {
    return ask<FieldValues>(&LiveLoop::field_values);
}

std::future<Checkpoint> Engine::keep() {
    return ask<Checkpoint>(&LiveLoop::keep);
}

std::optional<Report> Engine::take_report() {
    const std::lock_guard lock(mutex_);
    return std::exchange(report_, std::nullopt);
}

void Engine::post(Command command) {
    const std::lock_guard lock(mutex_);
    commands_.push_back(std::move(command));
    posted_.notify_one();
}

void Engine::serve(const std::stop_token& stop, FrameTarget& target) {
    LiveLoop loop(target);
    const auto has_commands = [&] { return !commands_.empty(); };
    while (!stop.stop_requested()) {
        std::unique_lock lock(mutex_);
        if (const auto due = loop.next_turn()) {
            posted_.wait_until(lock, stop, *due, has_commands);
        } else {
            posted_.wait(lock, stop, has_commands);
        }
        const std::vector<Command> commands = std::exchange(commands_, {});
        lock.unlock();

        for (const Command& command : commands) command(loop);
        if (const auto due = loop.next_turn(); due && *due <= LiveLoop::Clock::now()) deliver(loop.turn());
    }
    target.close();
}

void Engine::deliver(Report report) {
    std::unique_lock lock(mutex_);
    if (report_) {
        report_->absorb(std::move(report));
        return;
    }
    report_ = std::move(report);
    lock.unlock();
    notify_();
}

}  // namespace spinodal

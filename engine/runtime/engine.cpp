#include "engine/runtime/engine.hpp"

#include "engine/runtime/driver.hpp"

namespace spinodal {

Engine::Engine(FrameTarget& target, std::function<void()> notify)
    : notify_(std::move(notify)),
      thread_([this, &target](const std::stop_token& stop) { serve(stop, target); }) {}

void Engine::request(Request request) {
    post([request = std::move(request)](Driver& driver) { driver.request(request); });
}

void Engine::set_running(bool running) {
    post([running](Driver& driver) { driver.set_running(running); });
}

void Engine::step() {
    post(&Driver::step);
}

void Engine::watch(const Watch& watch) {
    post([watch](Driver& driver) { driver.watch(watch); });
}

void Engine::paint(const Dab& dab, bool starts_stroke) {
    post([=](Driver& driver) { driver.paint(dab, starts_stroke); });
}

template <typename Result>
std::future<Result> Engine::ask(std::function<Result(Driver&)> question) {
    const auto task = std::make_shared<std::packaged_task<Result(Driver&)>>(std::move(question));
    std::future<Result> result = task->get_future();
    post([task](Driver& driver) { (*task)(driver); });
    return result;
}

std::future<Capture> Engine::capture(Quantity quantity) {
    return ask<Capture>([quantity](Driver& driver) { return driver.capture(quantity); });
}

std::future<FieldValues> Engine::field_values() {
    return ask<FieldValues>(&Driver::field_values);
}

std::future<Checkpoint> Engine::keep() {
    return ask<Checkpoint>(&Driver::keep);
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
    Driver driver(target);
    const auto has_commands = [&] { return !commands_.empty(); };
    while (!stop.stop_requested()) {
        std::unique_lock lock(mutex_);
        if (const auto due = driver.next_turn()) {
            posted_.wait_until(lock, stop, *due, has_commands);
        } else {
            posted_.wait(lock, stop, has_commands);
        }
        const std::vector<Command> commands = std::exchange(commands_, {});
        lock.unlock();

        for (const Command& command : commands) command(driver);
        if (const auto due = driver.next_turn(); due && *due <= Driver::Clock::now()) deliver(driver.turn());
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

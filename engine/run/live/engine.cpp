#include "engine/run/live/engine.hpp"

#include <condition_variable>
#include <thread>

#include "engine/run/live/live_loop.hpp"

namespace spinodal {

struct Engine::Member {
    Member(FrameTarget& target, std::function<void()> notify) : target(target), notify(std::move(notify)) {}

    void deliver(Report later) {
        std::unique_lock lock(mutex);
        if (report) return report->absorb(std::move(later));
        report = std::move(later);
        lock.unlock();
        notify();
    }

    FrameTarget& target;
    std::function<void()> notify;
    std::optional<LiveLoop> loop;  ///< For the engine's thread alone.
    std::mutex mutex;
    std::optional<Report> report;
};

class Engine::Thread {
public:
    void post(std::function<void()> command) {
        const std::lock_guard lock(mutex_);
        commands_.push_back(std::move(command));
        posted_.notify_one();
    }

    /// The rest is for the thread itself.
    void add(Member& member) {
        member.loop.emplace(member.target, contexts_);
        if (!members_.empty()) member.loop->join(*members_.front()->loop);
        members_.push_back(&member);
    }

    void remove(Member& member) {
        std::erase(members_, &member);
        member.target.close();
        member.loop.reset();
        if (members_.empty()) contexts_.clear();
        for (Member* other : members_) other->loop->follow(&*members_.front()->loop);
    }

    const std::vector<Member*>& members() const { return members_; }

private:
    std::optional<LiveLoop::Clock::time_point> next_turn() const {
        std::optional<LiveLoop::Clock::time_point> first;
        for (const Member* member : members_) {
            if (const auto own = member->loop->next_turn(); own && (!first || *own < *first)) first = own;
        }
        return first;
    }

    void turn() {
        const auto loops = [&](const auto& act) {
            for (Member* member : members_) std::invoke(act, *member->loop);
        };
        loops(&LiveLoop::begin_turn);
        LiveLoop& leader = *members_.front()->loop;
        leader.lead(members_.size() == 1, std::ranges::any_of(members_, [](const Member* each) {
                        return each->loop->is_behind();
                    }));
        loops(&LiveLoop::catch_up);
        // Whatever pauses one run pauses all.
        if (std::ranges::any_of(members_, [](const Member* each) { return !each->loop->is_running(); }))
            loops(&LiveLoop::halt);
        loops(&LiveLoop::show);
        for (Member* member : members_) member->deliver(member->loop->end_turn());
    }

    void serve(const std::stop_token& stop) {
        const auto has_commands = [&] { return !commands_.empty(); };
        while (!stop.stop_requested()) {
            std::unique_lock lock(mutex_);
            if (const auto due = next_turn()) {
                posted_.wait_until(lock, stop, *due, has_commands);
            } else {
                posted_.wait(lock, stop, has_commands);
            }
            const std::vector<std::function<void()>> commands = std::exchange(commands_, {});
            lock.unlock();

            for (const auto& command : commands) command();
            if (const auto due = next_turn(); due && *due <= LiveLoop::Clock::now()) turn();
        }
    }

    std::vector<Member*> members_;
    LiveLoop::Contexts contexts_;
    std::mutex mutex_;
    std::condition_variable_any posted_;
    std::vector<std::function<void()>> commands_;
    std::jthread thread_{[this](const std::stop_token& stop) { serve(stop); }};
};

Engine::Engine(FrameTarget& target, std::function<void()> notify, const Engine* beside)
    : member_(std::make_unique<Member>(target, std::move(notify))),
      thread_(beside != nullptr ? beside->thread_ : std::make_shared<Thread>()) {
    thread_->post([this] { thread_->add(*member_); });
}

Engine::~Engine() {
    const auto removed = std::make_shared<std::promise<void>>();
    thread_->post([this, removed] {
        thread_->remove(*member_);
        removed->set_value();
    });
    removed->get_future().wait();
}

void Engine::request(Request request) {
    post([request = std::move(request)](LiveLoop& loop) { loop.request(request); });
}

void Engine::set_running(bool running) {
    post_to_all([running](LiveLoop& loop) { loop.set_running(running); });
}

void Engine::step() {
    post_to_all(&LiveLoop::step);
}

void Engine::replay(bool from_start) {
    post_to_all([from_start](LiveLoop& loop) { loop.replay(from_start); });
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

std::future<Capture> Engine::capture(Shot shot) {
    return ask<Capture>([shot = std::move(shot)](LiveLoop& loop) { return loop.capture(shot); });
}

std::future<DeviceField> Engine::shown_field() {
    return ask<DeviceField>(&LiveLoop::shown_field);
}

std::future<Recording> Engine::recording() {
    return ask<Recording>(&LiveLoop::recording);
}

std::future<Checkpoint> Engine::keep() {
    return ask<Checkpoint>(&LiveLoop::keep);
}

std::optional<Report> Engine::take_report() {
    const std::lock_guard lock(member_->mutex);
    return std::exchange(member_->report, std::nullopt);
}

void Engine::post(std::function<void(LiveLoop&)> command) {
    thread_->post([this, command = std::move(command)] { command(*member_->loop); });
}

void Engine::post_to_all(std::function<void(LiveLoop&)> command) {
    thread_->post([this, command = std::move(command)] {
        for (Member* member : thread_->members()) command(*member->loop);
    });
}

}  // namespace spinodal

#include <dlfcn.h>
#include <gmock/gmock.h>

#include <QTemporaryDir>
#include <cmath>
#include <semaphore>
#include <set>

#include "engine/device/fft/tuning.hpp"
#include "engine/run/live/engine.hpp"
#include "engine/run/live/pacer.hpp"
#include "engine/run/simulation/history.hpp"
#include "tests/support/simulations.hpp"

namespace {

/// While it is above 0, each read from the device counts it down, and the one that reaches 0 fails.
std::atomic<int> reads_until_failure = 0;

}  // namespace

extern "C" cl_int clEnqueueReadBuffer(cl_command_queue command_queue, cl_mem buffer, cl_bool blocking_read,
                                      size_t offset, size_t size, void* ptr, cl_uint num_events_in_wait_list,
                                      const cl_event* event_wait_list, cl_event* event) {
    static const auto drivers =
        reinterpret_cast<decltype(&clEnqueueReadBuffer)>(dlsym(RTLD_NEXT, "clEnqueueReadBuffer"));
    if (reads_until_failure > 0 && --reads_until_failure == 0) return CL_OUT_OF_RESOURCES;
    return drivers(command_queue, buffer, blocking_read, offset, size, ptr, num_events_in_wait_list,
                   event_wait_list, event);
}

namespace spinodal {
namespace {

/// Takes the window's place.
struct Recorder : FrameTarget {
    struct Frame {
        double time;
        double corner;  ///< The field at the first point.
    };

    std::shared_ptr<Context> open(const Device& /*device*/) override { return context; }
    void publish(const Pipeline& /*pipeline*/, const Caption& caption,
                 const PerQuantity<const Buffer*>& /*films*/) override {
        frames.push_back({caption.sample.time, caption.cursor_values.empty() ? 0 : caption.cursor_values[0]});
    }
    void close() override {}

    std::shared_ptr<Context> context = test_context();
    std::vector<Frame> frames;  ///< To be read once the run has paused.
};

class Live : public testing::Test {
protected:
    Live() {
        Watch watch{{}, {}, Cursor{}};
        watch.viewports[Quantity::field].pixels = {1, 1};
        engine.watch(watch);
    }

    void request(const Overrides& overrides) {
        engine.request({++generation, double_well(overrides), {}, false});
    }

    /// Gathers reports until the condition holds with no request open.
    void await(const std::function<bool()>& condition) {
        do {
            ASSERT_TRUE(waiting.try_acquire_for(std::chrono::minutes(2)));
            seen.absorb(engine.take_report().value());
        } while (seen.status.generation != generation || !condition());
    }

    std::uint64_t generation = 0;
    Report seen;
    Recorder recorder;
    std::vector<Recorder::Frame>& frames = recorder.frames;
    std::counting_semaphore<> waiting{0};
    Engine engine{recorder, [this] { waiting.release(); }};
};

TEST_F(Live, ARunAtFullSpeedMovesToFasterKernelsAndGoesOnAsItWas) {
    const QTemporaryDir cache;
    recorder.context = std::make_shared<Context>(
        test_context()->device(), std::vector<cl_context_properties>(), cache.path().toStdString());
    const Overrides slow{"time.step=1e-4"};
    request(slow);
    await([&] { return seen.status.run.has_value(); });
    EXPECT_EQ(seen.status.run->resolved.backend, "fused");
    recorder.context->cache().write(tuning_key({grid_of(seen.status.run->scenario)}), "vkfft ");
    setenv("SPINODAL_TUNING_SECONDS", "1", 1);
    await([&] { return seen.status.run->resolved.backend == "vkfft"; });
    engine.set_running(false);
    await([&] { return !seen.status.running; });
    setenv("SPINODAL_TUNING_SECONDS", "0", 1);

    const Sample& moved = seen.status.run->sample;
    Simulation plain = simulate(slow);
    plain.advance(moved.step);
    EXPECT_EQ(moved.time, plain.sample().time);
    EXPECT_NEAR(moved.energy, plain.sample().energy, 1e-9 * moved.energy);
}

TEST_F(Live, WatchingDoesNotChangeTheTrajectory) {
    for (const std::string scheme : {"time.scheme=semi-implicit", "time.scheme=auto"}) {
        const Overrides overrides{scheme, "time.step=", "time.end=20", "view.speed=20"};
        seen = {};
        engine.request({++generation, double_well(overrides), {}, true});
        engine.set_running(true);
        await([&] { return seen.status.run->sample.time > 2; });
        engine.step();
        request({scheme, "time.step=", "time.end=20", "view.colormap=grey"});
        engine.set_running(true);
        await([&] { return seen.reached_end; });

        Simulation alone = simulate(overrides);
        while (!alone.at_end()) alone.advance(1000);
        EXPECT_EQ(seen.rows.back().sample, alone.full_sample()) << scheme;
        EXPECT_EQ(seen.rows.front().sample.time, 0);
    }
}

TEST_F(Live, ADeviceErrorAnywhereInASingleStepIsReported) {
    // After so many steps, a single one has no row until the pause gives it one.
    request({"time.end=10"});
    await([&] { return seen.reached_end; });
    for (int read = 1; read <= 3; ++read) {
        const std::int64_t before = seen.status.run->sample.step;
        std::this_thread::sleep_for(std::chrono::milliseconds(300));  // The timeline is then due a state.
        seen.problem.reset();
        reads_until_failure = read;
        engine.step();
        await([&] { return seen.problem || seen.status.run->sample.step > before; });
        EXPECT_EQ(seen.problem.has_value(), reads_until_failure.exchange(0) == 0);
        if (seen.problem) {
            EXPECT_THAT(seen.problem->message, testing::HasSubstr("clEnqueueReadBuffer"));
        }
    }
    engine.set_running(true);
    await([&] { return seen.status.run->sample.time > 11; });
}

TEST_F(Live, FramesMoveOnSmoothlyWithinLongSteps) {
    // A faint wave that decays in a few long steps, and is slowed down to last two seconds.
    request({"time.step=", "time.tolerance=0.1", "time.end=100", "view.speed=50", "parameters.quench=-1",
             "fields.c.initial=1e-3*cos(2*pi*x/64)"});
    await([&] { return seen.reached_end; });
    std::set<double> step_times;
    for (const Row& row : seen.rows) step_times.insert(row.sample.time);
    EXPECT_TRUE(std::ranges::is_sorted(frames, {}, &Recorder::Frame::time));
    EXPECT_EQ(frames.back().time, 100);
    EXPECT_TRUE(std::ranges::any_of(
        frames, [&](const Recorder::Frame& frame) { return !step_times.contains(frame.time); }));
    const double k2 = std::pow(2 * std::numbers::pi / 64, 2);
    for (const Recorder::Frame& frame : frames)
        EXPECT_NEAR(frame.corner, 1e-3 * std::exp(-k2 * (1 + k2) * frame.time), 2e-5) << frame.time;
}

TEST_F(Live, AChangeIsOnRecordWithTheStateBeforeAndAfter) {
    engine.set_running(false);
    request({});
    await([] { return true; });
    engine.step();
    await([&] { return seen.status.run->sample.step == 1; });
    request({"parameters.quench=2", "fields.c.kappa=3"});
    await([] { return true; });
    ASSERT_EQ(seen.rows.size(), 3);
    EXPECT_EQ(seen.rows[2].change, "parameters.quench = 2; fields.c.kappa = 3");
    EXPECT_EQ(seen.rows[2].sample.time, seen.rows[1].sample.time);
    EXPECT_GT(seen.rows[2].sample.energy, 3 * seen.rows[1].sample.energy);
}

TEST_F(Live, ARunThatBlewUpDoesNotPauseItsSuccessor) {
    request({"time.step=100"});
    await([&] { return seen.problem.has_value(); });
    seen.problem.reset();
    engine.request({++generation, double_well({"grid.size=[45,27]"}), {}, true});
    engine.set_running(true);
    await([&] { return seen.problem || seen.status.run->sample.step > 10; });
    EXPECT_FALSE(seen.problem);
}

TEST_F(Live, OnlyTheLatestOfManyRequestsCounts) {
    request({});
    await([&] { return seen.status.run->sample.step > 0; });
    request({"grid.size=[45,27]"});
    await([] { return true; });
    const double time = seen.status.run->sample.time;
    for (const char* size : {"grid.size=[64,64]", "grid.size=[1000000,1000000]", "grid.size=[96,64]"})
        request({size});
    await([] { return true; });
    EXPECT_EQ(seen.status.run->scenario.size[0], 96);
    EXPECT_GE(seen.status.run->sample.time, time);
}

TEST(Pacer, KeepsToTheSpeedLimitWithLongStepsAndShort) {
    for (const double dt : {0.001, 0.3, 7.0}) {
        for (const std::optional<double> fixed : {std::optional(dt), std::optional<double>()}) {
            Pacer pacer(0.02);
            double time = 0;
            for (int frame = 0; frame < 5000; ++frame) {
                pacer.begin_frame(0.02, fixed, 5);
                while (const std::int64_t steps = pacer.steps_due()) {
                    time += static_cast<double>(steps) * dt;
                    pacer.spend(steps, static_cast<double>(steps) * dt);
                }
                pacer.end_frame(1e-3);
            }
            EXPECT_NEAR(time - pacer.lead(), 500, fixed ? 1 + dt : 1) << dt;
        }
    }
}

TEST(Pacer, FillsTheFrameWhereThereIsNoLimit) {
    Pacer pacer(0.02);
    std::int64_t steps = 0;
    for (int frame = 0; frame < 30; ++frame) {
        pacer.begin_frame(0.02, 1, {});
        steps = pacer.steps_due();
        pacer.spend(steps, 0);
        pacer.end_frame(0.005 + 1e-4 * static_cast<double>(steps));
    }
    EXPECT_NEAR(steps, 150, 2);
    EXPECT_FALSE(pacer.is_held_back());
}

TEST(History, StaysBoundedAndKeepsItsChanges) {
    History history(1000);
    for (int i = 0; i < 1'000'000; ++i) {
        Row row;
        row.sample.time = i;
        if (i % 100'000 == 7) row.change = "changed";
        history.add(row);
    }
    EXPECT_LE(history.rows().size(), 1000);
    EXPECT_EQ(history.changes().size(), 10);
    const std::vector<std::size_t> outline = history.outline(std::array{0.0, 5e4});
    EXPECT_THAT(outline,
                testing::AllOf(testing::SizeIs(testing::Le(8)),
                               testing::IsSupersetOf({std::size_t{0}, history.changes().front(),
                                                      history.changes().back(), history.rows().size() - 1})));
}

TEST(Viewport, ALargeGridIsPublishedAtTheScreensResolution) {
    EXPECT_EQ((Viewport{{0, 0}, {1, 1}, {800, 400}}.region({4096, 128})),
              (Region{{0, 0}, {4096, 128}, {800, 128}}));
    const Region close = Viewport{{-0.01, 0.5}, {0.02, 0.02}, {800, 800}}.region({4096, 4096});
    EXPECT_EQ(close, (Region{{4053, 2046}, {87, 87}, {87, 87}}));
}

}  // namespace
}  // namespace spinodal

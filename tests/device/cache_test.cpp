#include <gmock/gmock.h>

#include <QTemporaryDir>
#include <future>
#include <thread>

#include "tests/support/simulations.hpp"

namespace spinodal {
namespace {

namespace fs = std::filesystem;

class Caches : public testing::Test {
protected:
    std::vector<fs::path> files() const { return {fs::directory_iterator(folder), {}}; }

    QTemporaryDir temporary;
    fs::path folder = temporary.filePath("not yet there").toStdString();
    Cache cache{folder, "a device, 1.0", 1000};
};

TEST_F(Caches, AnEntryBelongsToItsDriverAndDamageLosesIt) {
    const std::string value("a\0b", 3);
    cache.write("key", value);
    EXPECT_EQ(cache.read("key"), value);
    EXPECT_FALSE(Cache(folder, "a device, 1.1").read("key"));
    for (const std::uintmax_t size : {0, 10, 66, 68}) {
        cache.write("key", value);
        fs::resize_file(files().at(0), size);
        EXPECT_EQ(cache.read_or_make("key", [] { return "anew"; }), "anew");
        EXPECT_EQ(cache.read("key"), "anew");
    }
    const Cache blocked(files().at(0) / "under a file", "a device");
    EXPECT_EQ(blocked.read_or_make("key", [] { return "made"; }), "made");
}

TEST_F(Caches, WhatWasUsedLongestAgoMakesRoom) {
    for (const char* key : {"used", "unused"}) cache.write(key, std::string(400, 'x'));
    for (const fs::path& file : files())
        fs::last_write_time(file, fs::last_write_time(file) - std::chrono::hours(1));
    EXPECT_TRUE(cache.read("used"));
    cache.write("new", std::string(400, 'x'));
    EXPECT_TRUE(cache.read("used") && cache.read("new"));
    EXPECT_FALSE(cache.read("unused"));
}

TEST_F(Caches, ThoseWhoAskAtOnceAgree) {
    std::future<std::string> second;
    const std::string first = cache.read_or_make("key", [&] {
        second = std::async(std::launch::async,
                            [&] { return cache.read_or_make("key", [] { return "second"; }); });
        std::this_thread::sleep_for(std::chrono::milliseconds(100));
        return "first";
    });
    EXPECT_EQ(second.get(), first);
}

TEST_F(Caches, AKernelComesFromItsBinaryUnlessTheDriverRejectsThat) {
    const auto source = [](int answer) {
        return "kernel void answer(global float* x) { *x = " + std::to_string(answer) + "; }";
    };
    const std::vector<unsigned char> binary =
        test_context()->build(source(1)).get().getInfo<CL_PROGRAM_BINARIES>().front();
    Context context(test_context()->device(), {}, folder);
    context.cache().write(source(2), {binary.begin(), binary.end()});
    context.cache().write(source(3), "This is no program, although its digest is right.");
    const Queue queue = context.make_queue();
    const Buffer result(queue, Precision::fp32, 1);
    for (const auto& [asked, answer] : {std::pair(2, 1), {3, 3}}) {
        Kernel(queue, Precision::fp32, context.build(source(asked)), "answer").bind(result).run_groups(1, 1);
        EXPECT_EQ(result.read().at(0), answer);
    }
}

}  // namespace

}  // namespace spinodal

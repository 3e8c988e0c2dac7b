#pragma once

#include <gtest/gtest.h>

#include <cmath>
#include <random>

namespace spinodal {

/// The random choices of a property test. They are the same in every run, until --gtest_random_seed=N asks
/// for others.
class Dice {
public:
    explicit Dice(int stream = 0) : engine_(1000ULL * GTEST_FLAG_GET(random_seed) + stream) {}

    int below(std::size_t count) { return static_cast<int>(engine_() % count); }
    bool chance(double share = 0.5) { return between(0, 1) < share; }
    double between(double low, double high) { return std::uniform_real_distribution(low, high)(engine_); }
    /// Evenly in the logarithm.
    double magnitude(double low, double high) { return std::exp(between(std::log(low), std::log(high))); }

    template <typename Item>
    Item any(std::initializer_list<Item> items) {
        return std::data(items)[below(items.size())];
    }

private:
    std::mt19937_64 engine_;
};

}  // namespace spinodal

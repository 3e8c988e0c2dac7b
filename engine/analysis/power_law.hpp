#pragma once

#include <cmath>

#include "engine/analysis/lengths.hpp"

namespace spinodal {

/// A quantity against time, which never falls. NaN stands for a missing value.
struct Series {
    std::vector<double> times;
    std::vector<double> values;

    void add(double time, double value) {
        times.push_back(time);
        values.push_back(value);
    }

    /// Straight on logarithmic axes between its points where both are positive, and else on linear ones. NaN
    /// beyond its ends.
    double at(double time) const;
};

Series length_series(const std::vector<Row>& rows, const LengthKind& kind, std::size_t field);

struct PowerLaw {
    double exponent = 0;
    double amplitude = 0;
    Range window;

    double at(double time) const { return amplitude * std::pow(time, exponent); }
};

/// The window of a fit: the two times that were chosen, as far as the run has come, or else its last decade.
Range fit_window(const std::vector<double>& chosen, double last_time);

/// Least squares of ln L against ln t at 21 times, evenly spaced in ln t, so that it does not matter how
/// dense the rows are. Nothing where the series does not cover the window with positive values.
std::optional<PowerLaw> fit_power_law(const Series& series, Range window);

/// d ln L / d ln t around that time, from a fit over a factor of two.
double local_slope(const Series& series, double time);

struct Estimate {
    double mean = NAN;
    double error = NAN;  ///< The standard error; NaN for a single value.
    int count = 0;
};

/// Leaves out NaN.
Estimate estimate_of(const std::vector<double>& values);

/// The central 95% of the means of 10,000 resamplings with replacement, the same at every call. NaN for a
/// single value.
Range resampled_interval(const std::vector<double>& values);

}  // namespace spinodal

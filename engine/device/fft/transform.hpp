#pragma once

#include <stdexcept>

#include "engine/device/compute/precision.hpp"
#include "engine/model/scenario/grid.hpp"

namespace spinodal {

class PlanError : public std::runtime_error {
public:
    enum class Cause {
        invalid_size,
        invalid_placement,
        wrong_direction,
        wrong_buffer,
        wrong_queue,
        small_work_area,
        unsupported,  ///< By the device, or by VkFFT on it.
        out_of_memory,
        driver
    };

    PlanError(Cause cause, const std::string& message) : std::runtime_error(message), cause_(cause) {}
    Cause cause() const { return cause_; }

private:
    Cause cause_;
};

/// Forward is Σ x exp(−2πi jk/n), and inverse has the other sign. Neither is scaled.
enum class Direction { forward, inverse };

/// Element (x, y, z) of array b lies at x·[0] + y·[1] + z·[2] + b·[3]: three strides, and the distance
/// between arrays. They count real or complex elements, whichever the array has.
using Placement = std::array<std::size_t, 4>;

/// The input or the output of a transform.
struct Side {
    std::array<std::size_t, 4> extent{};  ///< Along x, y, z and the batch.
    std::size_t width = 2;                ///< Real numbers to an element.
    Placement placement{};

    /// Without gaps, but for rows of `row` elements.
    static Side packed(const std::array<std::size_t, 4>& extent, std::size_t width, std::size_t row);

    std::size_t elements() const { return extent[0] * extent[1] * extent[2] * extent[3]; }
    /// The real numbers that its buffer must hold.
    std::size_t reach() const;
    /// Whether both have the same elements in the same places.
    bool coincides_with(const Side& other) const;
};

/// A batch of Fourier transforms in one to three dimensions, x first. The complex side of a real transform
/// has size[0]/2 + 1 elements along x.
struct Transform {
    enum class Type { c2c, r2c, c2r };

    Size3 size{1, 1, 1};
    std::size_t batch = 1;
    Type type = Type::c2c;
    Precision precision = Precision::fp64;
    bool in_place = false;
    /// By default packed. In place, real rows are padded to the length of the complex ones.
    std::optional<Placement> input_placement = {};
    std::optional<Placement> output_placement = {};

    Side input() const;
    Side output() const;

    /// Throws a PlanError for an empty or absurd size, or where outputs would overwrite each other.
    void require_valid() const;
};

}  // namespace spinodal

#pragma once

#include <optional>

#include "engine/device/compute/kernel.hpp"
#include "engine/device/compute/readback.hpp"
#include "engine/device/compute/source.hpp"

namespace spinodal {

enum class PassKind {
    once,             ///< A single cycle, or half of one where it has no inputs or no outputs.
    filter,           ///< A single cycle that starts and ends at the map.
    loops,            ///< Cycle after cycle.
    phased,           ///< Whatever its phase asks for, from a visit or a map to either.
    self_controlled,  ///< It chooses the phase of each cycle on the device (kernels/device/fft/control.cl).
};

/// How many arrays a pass takes to real space, and how many it brings back.
struct Channels {
    std::size_t inputs = 0;
    std::size_t outputs = 0;

    std::size_t most() const { return std::max(inputs, outputs); }
};

/// What a stage is told to do (kernels/device/fft/control_block.cl).
namespace job {
inline constexpr int first = 1;
inline constexpr int final = 2;
inline constexpr int asks = 4;
inline constexpr int over = 8;
inline constexpr int phase = 16;
}  // namespace job

/// The OpenCL source of a pass.
struct PassSource {
    PassKind kind;
    Channels channels;
    std::string path;
    Generated generated = {};
    /// What only its map needs. Kernels without the map are then kept when this changes.
    Generated of_cells = {};

    bool is_whole_cycle_once() const {
        return kind == PassKind::once && channels.inputs * channels.outputs > 0;
    }
    /// What a back end's kernel needs to wrap it, with its visit, its map or both.
    Generated wrapped(bool with_modes, bool with_cells) const;
};

/// Cycles from Fourier space to real space and back:
///
///     visit_mode → inverse FFT → map_cell → forward FFT → visit_mode
///
/// Its source, such as kernels/solver/semi_implicit.cl, defines three functions:
///
///     cplx fetch_mode(Mode, Turn*, MODE_ARGUMENTS)
///                             reads what visit_mode needs, early enough to hide the wait
///     cplx visit_mode(Mode, cplx fetched, cplx transformed, Turn*, MODE_ARGUMENTS)
///                             uses the forward transform, unless the turn is the first, and returns the next
///                             input of the inverse
///     void map_cell(index_t cell, real* u, Turn*, CELL_ARGUMENTS)
///                             replaces the values of all fields in that cell
///
/// It also defines those two lists, and their bare names as MODE_PASSED and CELL_PASSED. They are kept apart
/// and short because each argument slows a launch. Where they are the same, it defines ALL_ARGUMENTS as that.
///
/// FIELDS is the larger of its two counts of channels, and a visit must ignore those that it does not have.
///
/// One visit both ends a cycle and starts the next, and the first visit runs the same compiled code, so how
/// cycles are grouped into calls does not change a bit of the result.
class Pass {
public:
    /// The first two arguments of each are the control block and the job, and the pass's own come last.
    struct Kernels {
        std::optional<Kernel> visit = {};
        std::optional<Kernel> first_visit = {};  ///< Where that is a kernel of its own.
        std::optional<Kernel> cells = {};
        std::optional<Kernel> control = {};  ///< Unless the map does that work itself.
        /// In place of all those: many stages in one launch. It takes both lists.
        std::optional<Kernel> chain = {};
        std::size_t groups = 0;  ///< Of a visit and a map together.
    };

    Pass(const PassSource& source, Kernels kernels, Buffer control_block)
        : kind_(source.kind),
          channels_(source.channels),
          kernels_(std::move(kernels)),
          control_block_(std::move(control_block)) {}

    template <typename... Arguments>
    Pass& bind_modes(const Arguments&... arguments) {
        for (std::optional<Kernel>* kernel : {&kernels_.visit, &kernels_.first_visit}) {
            if (*kernel) (*kernel)->bind_last(arguments...);
        }
        if (kernels_.chain) kernels_.chain->bind_from(chain_arguments, arguments...);
        return *this;
    }

    template <typename... Arguments>
    Pass& bind_cells(const Arguments&... arguments) {
        for (std::optional<Kernel>* kernel : {&kernels_.chain, &kernels_.cells, &kernels_.control}) {
            if (*kernel) (*kernel)->bind_last(arguments...);
        }
        return *this;
    }

private:
    friend class Pipeline;
    static constexpr cl_uint chain_arguments = 7;  ///< Those that come before the pass's own.

    PassKind kind_;
    Channels channels_;
    /// A back end binds its work array at each launch, since that may have grown.
    mutable Kernels kernels_;
    mutable Buffer control_block_;
    mutable Readback ending_;  ///< Of the control block.
};

}  // namespace spinodal

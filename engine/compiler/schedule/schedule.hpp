#pragma once

#include "engine/compiler/lowering/multiplier.hpp"

namespace spinodal {

/// What a device and its transforms can take at once.
struct DeviceLimits {
    std::size_t channels = 4;  ///< The transforms that a pass has each way.
    int axes = 1;
    Size3 slab{1, 1, 1};  ///< The cells that a rank has along each axis.
    bool is_gpu = true;
    std::size_t compute_units = 100;
    std::size_t local_values = 4096;  ///< The real numbers that a tile may keep in local memory.
};

/// The steps that work out some expressions on a device, and the memory that they need between them.
///
/// Its steps fall into phases, each of which waits for something new: first the state, and later a direction
/// or a solution. The operator and the preconditioner of a solve have a phase each. A phase can be repeated,
/// since what it needs of earlier ones is kept.
struct Schedule {
    /// A pointwise expression that is transformed, as a series of sines along the axes `odd`.
    struct Transform {
        Expression node;
        unsigned odd = 0;

        auto operator<=>(const Transform&) const = default;  // NOLINT(modernize-use-nullptr)
    };

    /// A sum of weights times spectra. A source is a transform, unless it is given.
    struct Spectrum {
        std::map<Transform, Complex> weights;
        unsigned odd = 0;
    };

    struct Step {
        enum class Kind {
            pass,    ///< Inverse transforms of `loads`, work in each cell, and then `transforms`.
            points,  ///< The same without any transforms.
            totals,  ///< The sum and the largest size of up to four `totals`.
            modes,   ///< The `spectra` become the result.
            /// For stencils: the components of a direction, from `first` on, are multiplied by the `symbols`
            /// in Fourier space. That is the result.
            box
        };

        Kind kind = Kind::points;
        int phase = 0;
        std::vector<Expression> loads = {};
        std::vector<Transform> transforms = {};
        std::vector<Expression> totals = {};
        std::vector<Expression> results = {};  ///< At each point.
        bool is_state = false;                 ///< Those are 0 outside a mask, and not NaN.
        std::vector<int> spectra = {};
        std::vector<Expression> symbols = {};
        int first = 0;
        /// What it works out for later steps, and what it reads from earlier ones.
        std::vector<Expression> stores = {};
        std::vector<Expression> reads = {};
        /// What its own stencils may read, and it keeps in local memory (tile_plan.hpp).
        std::vector<Expression> locals = {};
    };

    /// The results of the phase `before` are its right side, and the phase `after` follows it.
    struct Solve {
        LinearProblem problem;
        int before = 0;
        int preconditioner = 0;
        int product = 0;
        int after = 0;
        int slot = 0;  ///< That of its first component, among all solutions.
        /// The results of the phase `preconditioner` are then its stencil, which is worked out once.
        bool has_multigrid = false;
        /// The symbols that it depends on, where those are all uniform. Its solution holds while they do.
        std::optional<std::vector<int>> inputs = {};
        /// The same for its preconditioner alone.
        std::optional<std::vector<int>> stencil_inputs = {};
    };

    /// What to work out, all of it already discretised.
    struct Targets {
        std::vector<Expression> results = {};
        /// One for each field, and in the form of a state. Otherwise, values at the points.
        bool is_state = false;
        /// The results for a direction, which are a state.
        std::vector<Expression> products = {};
        /// For stencils: a symbol for each field, by which a last phase multiplies a direction.
        std::vector<Expression> box_symbols = {};
        /// Expressions to be totalled for the host.
        std::vector<Expression> totalled = {};
        /// Expressions of means, whose totals are provided with the results.
        std::vector<Expression> figures = {};
        /// The state loses the modes that dealiasing drops.
        bool dealiases = false;
    };

    Schedule(OperatorGraph& graph, const Targets& targets, const DeviceLimits& limits);

    std::vector<Step> steps;
    std::vector<Solve> solves;
    int direction_phase = 0;  ///< The first after those of the state.
    int box_phase = 0;        ///< That of the `box_symbols`, if there are any.
    bool dealiases = false;
    bool has_stencils = false;
    int solution_slot_count = 0;
    std::vector<Spectrum> spectra;  ///< A `load` node has the number of its own.
    /// Those of the targets, as the steps know them.
    std::vector<Expression> totalled;
    std::vector<Expression> figures;

    /// Where each stored value, each transform and the totals of each expression are. Slots are used again
    /// once they are free. A step has four totals to itself.
    std::map<Expression, int> cell_slots;
    std::map<Transform, int> mode_slots;
    std::map<Expression, int> total_slots;
    int cell_slot_count = 0;
    int mode_slot_count = 0;
    int total_slot_count = 0;

    /// The most transforms that a pass has one way.
    std::size_t channels() const;
};

/// What a step works out in the cells, for later steps or as results.
std::vector<Expression> outputs_of(const Schedule::Step& step);

/// Whether the spectrum of that source is at hand without a transform.
bool is_given(const Schedule::Transform& source);

}  // namespace spinodal

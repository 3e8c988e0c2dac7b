#pragma once

#include "engine/compiler/lowering/multiplier.hpp"

namespace spinodal {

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
            /// In a mask: the components of a direction, from `first` on, are filled up with zeros and
            /// multiplied by the `symbols` in Fourier space. That is the result.
            box
        };

        Kind kind = Kind::points;
        int phase = 0;
        std::vector<Expression> loads = {};
        std::vector<Transform> transforms = {};
        std::vector<Expression> totals = {};
        std::vector<Expression> results = {};  ///< At each point.
        std::vector<int> spectra = {};
        std::vector<Expression> symbols = {};
        int first = 0;
        /// What it works out for later steps, and what it reads from earlier ones.
        std::vector<Expression> stores = {};
        std::vector<Expression> reads = {};
    };

    /// The results of the phase `before` are its right side, and the phase `after` follows it.
    struct Solve {
        LinearProblem problem;
        int before = 0;
        int preconditioner = 0;
        int product = 0;
        int after = 0;
        int slot = 0;  ///< That of its first component, among all solutions.
    };

    /// What to work out, all of it already discretised.
    struct Targets {
        std::vector<Expression> results = {};
        /// One for each field, and in the form of a state. Otherwise, values at the points.
        bool is_state = false;
        /// The results for a direction, which are a state.
        std::vector<Expression> products = {};
        /// In a mask: a symbol for each field, by which a last phase multiplies a direction.
        std::vector<Expression> box_symbols = {};
        /// Expressions to be totalled for the host.
        std::vector<Expression> totalled = {};
        /// Expressions of means, whose totals are provided with the results.
        std::vector<Expression> figures = {};
    };

    /// A pass has at most so many transforms each way.
    Schedule(OperatorGraph& graph, const Targets& targets, std::size_t most_channels);

    std::vector<Step> steps;
    std::vector<Solve> solves;
    int direction_phase = 0;  ///< The first after those of the state.
    int box_phase = 0;        ///< That of the `box_symbols`, if there are any.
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

/// Whether the spectrum of that source is at hand without a transform.
bool is_given(const Schedule::Transform& source);

}  // namespace spinodal

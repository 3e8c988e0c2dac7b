#pragma once

#include "engine/compiler/graph/operator_graph.hpp"
#include "engine/solver/problem/space.hpp"

namespace spinodal {

/// Which member each slot of a sparse family holds (engine/compiler/lowering/sparse_families.hpp).
class SlotLabels {
public:
    SlotLabels(Space& space, OperatorGraph::Slots family);

    /// A row of cells for each slot. Whoever changes them must then publish() them.
    Buffer& labels() { return labels_; }
    const Buffer& labels() const { return labels_; }
    void publish() { space_.set_labels(labels_); }

    /// Gives the slots of each cell to the members that are largest there or nearby, the largest first
    /// (kernels/solver/slots.cl). It reads one copy of the state, and writes the other. Returns the largest
    /// claim that found no room, over `scale`.
    double regroup(const Buffer& from, Buffer& to, double scale);

private:
    Space& space_;
    Buffer labels_;
    Kernel regroup_;
    Buffer lost_;
};

}  // namespace spinodal

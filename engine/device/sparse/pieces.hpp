#pragma once

#include <numeric>
#include <vector>

namespace spinodal {

/// Finds the connected pieces of a graph, by union-find. A node's parent never comes after it.
template <typename Index>
class Pieces {
public:
    explicit Pieces(std::size_t nodes) : parent_(nodes) { std::iota(parent_.begin(), parent_.end(), 0); }

    void join(Index a, Index b) {
        a = root(a);
        b = root(b);
        parent_[std::max(a, b)] = std::min(a, b);
    }

    /// The piece of each node. Pieces are numbered from 0, in the order of their first nodes.
    std::vector<Index> numbered(Index& count) && {
        count = 0;
        for (std::size_t node = 0; node < parent_.size(); ++node)
            parent_[node] = parent_[node] == static_cast<Index>(node) ? count++ : parent_[parent_[node]];
        return std::move(parent_);
    }

private:
    Index root(Index node) {
        while (parent_[node] != node) node = parent_[node] = parent_[parent_[node]];
        return node;
    }

    std::vector<Index> parent_;
};

}  // namespace spinodal

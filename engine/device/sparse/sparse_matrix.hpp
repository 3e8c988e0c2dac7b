#pragma once

#include <memory>

#include "engine/device/compute/context.hpp"
#include "engine/device/compute/kernel.hpp"

namespace spinodal {

/// A sparse matrix on the device, which owns its arrays. Eigen assembles and converts it on the host.
class SparseMatrix {
public:
    enum class Format { coo, csr, csc };
    enum class Side { plain, transposed };

    struct Entry {
        int row = 0;
        int column = 0;
        double value = 0;
    };

    /// Entries come in any order, and those in one place add up.
    SparseMatrix(Context& context, Queue queue, Precision precision, Format format, int rows, int columns,
                 const std::vector<Entry>& entries);

    Format format() const { return format_; }
    int rows() const { return rows_; }
    int columns() const { return columns_; }
    std::size_t entry_count() const { return values_.size(); }
    std::size_t bytes() const;

    /// Read back from the device, in the order of storage.
    std::vector<Entry> entries() const;
    SparseMatrix converted(Format format) const;

    /// Enqueues Y ← α A X + β Y, or the same with Aᵀ, for `count` columns that follow each other; one is a
    /// vector. COO and CSR are laid out for A, and CSC for Aᵀ. For the other side it makes and keeps a copy.
    void multiply(Side side, const Buffer& x, Buffer& y, int count = 1, double alpha = 1, double beta = 0);

private:
    struct Arrays;
    static Arrays arrange(Format format, int rows, int columns, const std::vector<Entry>& entries);
    SparseMatrix(Context& context, Queue queue, Precision precision, Format format, int rows, int columns,
                 const Arrays& arrays);

    Context* context_;
    Queue queue_;
    Precision precision_;
    Format format_;
    int rows_;
    int columns_;
    Memory outer_;  ///< Where each row or column starts; in COO, the row of each entry.
    Memory indices_;
    Buffer values_;
    bool in_groups_;  ///< A work-group takes each row.
    Kernel product_;
    std::unique_ptr<SparseMatrix> other_side_;
};

}  // namespace spinodal

#pragma once

#include "engine/compiler/graph/operator_graph.hpp"
#include "engine/device/compute/source.hpp"

namespace spinodal {

/// The numbers that a kernel gets as an argument. Any part of an expression that is the same everywhere is
/// one of them, so the host works it out once, in double precision, and a new value needs no new kernel.
class UniformTable {
public:
    /// Kernels know it by this type, and by the same name in lower case.
    explicit UniformTable(std::string type = "Uniforms") : type_(std::move(type)) {}

    /// How a kernel reads it.
    std::string reference_to(Expression uniform);
    /// The type, once all entries are known.
    std::string declaration() const;
    /// From the value of each symbol. There is at least one.
    std::vector<double> values(std::span<const double> symbols) const;

private:
    std::string type_;
    std::vector<int> nodes_;
    std::vector<Formula> formulas_;
};

/// Generated OpenCL, with the numbers that it takes.
struct Code {
    Generated source;
    UniformTable uniforms;
};

/// Prints the body of an OpenCL function, a line for each operation. What it knows of places and waves is in
/// kernels/device/stencil/places.cl.
class Printer {
public:
    /// How to read any other atom.
    using Reader = std::function<std::string(Expression atom)>;

    /// The reader also gets each node that `is_stored`, in place of its formula.
    explicit Printer(
        UniformTable& uniforms, Reader reader = {}, NodeTest is_stored = [](Expression) { return false; })
        : uniforms_(uniforms), reader_(std::move(reader)), is_stored_(std::move(is_stored)) {}

    /// Says where a node's value comes from.
    void define(Expression node, const std::string& source);
    /// Prints what the expression needs, and returns its name.
    std::string operator()(Expression root);
    void add(const std::string& statement) { body_ += "    " + statement + '\n'; }

    const std::string& body() const { return body_; }

private:
    std::string source_of(Expression node);

    UniformTable& uniforms_;
    Reader reader_;
    NodeTest is_stored_;
    std::map<Expression, std::string> names_;
    int variables_ = 0;
    std::string body_;
};

/// Reads field i as u[i], and its direction as x[i].
std::string read_from_arrays(Expression atom);

/// A body that runs one of those, by the value of `selector` less `first`. The last also serves for all
/// higher values.
std::string by_cases(const std::string& selector, std::span<const std::string> bodies, std::size_t first = 0);

/// A body for a `point`, which first finds its Place `at` where it needs that. `mesh` is the mask's, or 0.
std::string with_place(const std::string& body, const std::string& mesh);

std::string function_text(const std::string& signature, const std::string& body);

}  // namespace spinodal

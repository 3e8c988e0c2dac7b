#include "engine/compiler/graph/notation.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "engine/model/formula/operations.hpp"

namespace spinodal {
namespace {

enum Strength { sum, product, power, atom };

std::string operator_name(Expression node) {
    const std::string name(traits_of(kind_of(node)).name);
    return name == "d" ? name + "xyz"[axis_of(node)] : name;
}

}  // namespace

std::string Notation::text(Expression root) {
    return root.a() && labels_.contains(root.number) ? named(root).text : spelled_out(root);
}

std::vector<std::string> Notation::take_definitions() {
    std::vector<std::string> lines;
    for (; defined_ < used_.size(); ++defined_) {
        const Expression node = used_[defined_];
        lines.push_back(labels_[node.number] + " = " + spelled_out(node));
    }
    return lines;
}

Notation::Phrase Notation::named(Expression node) {
    const std::string& name = labels_.at(node.number);
    const bool is_coordinate = name == "x" || name == "y" || name == "z";
    if (!is_coordinate && std::ranges::count(used_, node) == 0) used_.push_back(node);
    return {name, atom};
}

std::string Notation::spelled_out(Expression root) {
    const auto has_name = [&](Expression node) {
        return node != root && node.a() && labels_.contains(node.number);
    };
    const std::vector<Expression> nodes = nodes_under({root}, has_name);
    std::map<Expression, int> uses;
    for (const Expression node : nodes) {
        if (has_name(node)) continue;
        ++uses[node.a()];
        if (node.b() != node.a()) ++uses[node.b()];
    }
    std::map<Expression, Phrase> phrases;
    for (const Expression node : nodes) {
        Phrase own = has_name(node) ? named(node) : phrase(node, phrases[node.a()], phrases[node.b()]);
        if (node != root && node.a() && !has_name(node) && own.text.size() > (uses[node] > 1 ? 30 : 300)) {
            labels_[node.number] = fmt::format("#{}", ++names_made_);
            own = named(node);
        }
        phrases[node] = own;
    }
    return phrases[root].text;
}

Notation::Phrase Notation::phrase(Expression node, const Phrase& a, const Phrase& b) const {
    const auto held = [](const Phrase& part, int least) {
        return part.strength < least ? '(' + part.text + ')' : part.text;
    };
    const auto call = [&](std::string_view name) {
        return Phrase{fmt::format("{}({}{}{})", name, a.text, node.b() ? ", " : "", b.text), atom};
    };
    switch (node.node().op) {
    case Op::constant: return {fmt::format("{:.9g}", node.node().value), node.node().value < 0 ? sum : atom};
    case Op::symbol: {
        const std::string& name = graph_of(node).symbol_at(node)->name;
        return name == "k^2" ? Phrase{name, power, "k", 2} : Phrase{name, atom};
    }
    case Op::nonlocal:
        switch (kind_of(node)) {
        case Operator::load:
        case Operator::held: return a;
        case Operator::shift: {
            const Shift shift = Shift::of(detail_of(node));
            return {fmt::format("{}[{}{:+}]", held(a, atom), "xyz"[shift.axis], shift.cells), atom};
        }
        case Operator::pair: return {node.b().equals(0) ? a.text : a.text + ", " + b.text, sum};
        case Operator::solve: return {fmt::format("solve({})", a.text), atom};
        case Operator::part: return {fmt::format("{}[{}]", a.text, detail_of(node)), atom};
        default: return call(operator_name(node));
        }
    case Op::add: return {a.text + " + " + (b.text.starts_with('-') ? held(b, product) : b.text), sum};
    case Op::subtract: return {a.text + " - " + held(b, product), sum};
    case Op::negate: return {'-' + held(a, product), sum};
    case Op::multiply:
    case Op::guarded_multiply:
        if (a.text.empty() || b.text.empty())
            return a.text.empty() ? b : a;  // The scale of white() goes unsaid.
        if (const auto base =
                [&](const Phrase& part) { return part.exponent > 1 ? part.base : held(part, atom); };
            base(a) == base(b))
            return {fmt::format("{}^{}", base(a), a.exponent + b.exponent), power, base(a),
                    a.exponent + b.exponent};
        if (graph_of(node).is_uniform(node.b()) &&
            (!graph_of(node).is_uniform(node.a()) || node.b().node().op == Op::constant))
            return {held(b, product) + " * " + held(a, product), product};
        return {held(a, product) + " * " + held(b, product), product};
    case Op::divide:
    case Op::guarded_divide: return {held(a, product) + " / " + held(b, power), product};
    case Op::power: return {held(a, atom) + '^' + held(b, atom), power};
    case Op::when: return {fmt::format("if({}, {}, 0)", a.text, b.text), atom};
    case Op::equal: return {held(a, product) + " == " + held(b, product), sum};
    case Op::entry: return {"tables[" + a.text + ']', atom};
    case Op::frozen:
    case Op::finite: return a;
    default: return call(operation(node.node().op).name);
    }
}

}  // namespace spinodal

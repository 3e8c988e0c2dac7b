#include "engine/model/reading/indexed_names.hpp"

#include <fmt/format.h>
#include <algorithm>
#include <cmath>
#include <numeric>

namespace spinodal {

namespace {

bool is_fixed(Expression index) {
    return index.node().op == Op::constant;
}

/// A fixed index must be one of so many. Any other is rounded.
Expression checked(Expression index, const std::string& name, double count) {
    if (!is_fixed(index)) return (0.5 + index).with(Op::floor);
    const double value = index.node().value;
    if (value >= 1 && value <= count && value == std::round(value)) return index;
    throw InputError(fmt::format("{} has no entry {}. That index counts from 1 to {}", name, value, count));
}

/// An index that is worked out at run time, and lies beyond the table, gives 0.
struct TableReader {
    const Table& table;
    Graph& graph;
    int first_symbol;
    OperatorGraph* whole;
    std::optional<double> first_entry = {};  ///< Among those that the device holds.

    std::vector<std::size_t> shape() const {
        return table.columns == 0 ? std::vector{table.rows()} : std::vector{table.rows(), table.columns};
    }

    Expression at(std::size_t place) const {
        return table.has_symbols() ? graph.symbol(first_symbol + static_cast<int>(place))
                                   : graph.constant(table.entries[place]);
    }

    Expression operator()(const std::vector<Expression>& indices) {
        constexpr std::size_t most_compared = 16;
        Expression place = graph.constant(0);
        Expression is_inside = graph.constant(1);
        for (std::size_t i = 0; const std::size_t size : shape()) {
            const auto count = static_cast<double>(size);
            const Expression index = checked(indices[i++], table.name, count);
            place = count * place + (-1 + index);
            is_inside = is_inside * index.with(Op::step) * (count + 1 - index).with(Op::step);
        }
        if (is_fixed(place)) return at(static_cast<std::size_t>(place.node().value));
        if (whole != nullptr && whole->depends(place, on_cell) && table.entries.size() > most_compared)
            return is_inside.with(Op::when, looked_up(is_inside.with(Op::when, place)));
        Expression sum = graph.constant(0);
        for (std::size_t i = 0; i < table.entries.size(); ++i)
            sum = sum + place.with(Op::equal, static_cast<double>(i)).with(Op::when, at(i));
        return is_inside.with(Op::when, sum);
    }

    Expression looked_up(Expression place) {
        if (!first_entry) {
            first_entry = static_cast<double>(whole->looked_up.size());
            whole->looked_up.insert(whole->looked_up.end(), table.entries.begin(), table.entries.end());
        }
        const double mean = std::reduce(table.entries.begin(), table.entries.end()) /
                            static_cast<double>(table.entries.size());
        return (*first_entry + place).with(Op::entry, mean);
    }
};

/// The number of the largest member. Where none is above 0, it is 0.
Expression leader(const Indexed& family) {
    Expression number = family.ranges[0][0].graph->constant(0);
    Expression largest = number;
    for (const Expression each : family.ranges[0]) {
        const Expression value = family.entry({each});
        number = chosen((value - largest).with(Op::step), each, number);
        largest = largest.with(Op::max, value);
    }
    return number;
}

}  // namespace

void add_tables(Language& language, const std::vector<Table>& tables, int first, OperatorGraph* whole) {
    for (const Table& table : tables) {
        const TableReader reader{table, language.graph, first, whole};
        Indexed& indexed = language.indexed[table.name] = {{}, reader};
        for (const std::size_t size : reader.shape()) {
            std::vector<Expression>& range = indexed.ranges.emplace_back();
            for (std::size_t i = 1; i <= size; ++i)
                range.push_back(language.graph.constant(static_cast<double>(i)));
        }
        first += table.has_symbols() ? static_cast<int>(table.entries.size()) : 0;
    }
}

Expression as_in_formulas(OperatorGraph& graph, const RunField& field, int place) {
    return field.table->is_uniform ? graph.make(Operator::mean, graph.field(place)) : graph.field(place);
}

Expression number_of_member(OperatorGraph& graph, const RunField& field, int place) {
    return graph.sparse.holds(place) ? graph.find(Symbol::Kind::label, place - graph.sparse.first)
                                     : graph.constant(field.number);
}

void add_families(Language& language, OperatorGraph& graph, const std::vector<RunField>& fields) {
    for (int first = 0; first < std::ssize(fields); ++first) {
        if (fields[first].number != 1) continue;
        const Field& family = *fields[first].family;
        std::vector<Expression> numbers;
        std::vector<Expression> members;
        for (int i = first; i < first + family.stored(); ++i) {
            numbers.push_back(number_of_member(graph, fields[i], i));
            members.push_back(as_in_formulas(graph, fields[i], i));
        }
        const auto member = [&family, numbers, members](const std::vector<Expression>& indices) {
            if (const auto own = std::ranges::find(numbers, indices[0]); own != numbers.end())
                return members[own - numbers.begin()];
            const Expression index = checked(indices[0], family.name, family.count.value_or(0));
            Expression sum = index.graph->constant(0);
            for (std::size_t i = 0; i < members.size(); ++i)
                sum = sum + index.with(Op::equal, numbers[i]).with(Op::when, members[i]);
            return sum;
        };
        const Indexed& indexed = language.indexed[family.name] = {{numbers}, member, true};
        language.computed[family.name + ".label"] = [indexed] { return leader(indexed); };
    }
}

}  // namespace spinodal

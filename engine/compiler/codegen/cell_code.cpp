#include "engine/compiler/codegen/cell_code.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

namespace spinodal {
namespace {

using Array = TilePlan::Array;

/// Each symbol has a stream of its own. Checkpoints rely on these numbers, and on the sign between walls.
std::string normal_number(const OperatorGraph& graph, const Symbol& symbol) {
    const int fields = graph.field_count();
    const int stream = symbol.kind == Symbol::Kind::white
                           ? 4 * fields + symbol.index
                           : (std::max(symbol.axis, 0) + 1) * fields + symbol.index;
    if (!graph.is_spectral()) return fmt::format("normal_pair(cell_in_box(at), {}, draw).x", stream);
    const bool is_sine = symbol.axis >= 0 && graph.grid().wall.at(symbol.axis);
    return (is_sine ? fmt::format("-alternation(point, {}) * ", 1 << symbol.axis) : "") +
           fmt::format("normal_pair(FIRST_CELL + point, {}, draw).x", stream);
}

std::string with_alternation(const std::string& value, unsigned odd) {
    return odd == 0 ? value : fmt::format("alternation(point, {}) * {}", odd, value);
}

std::string region_of(const Array& array) {
    const auto [x, y, z] = array.halo.below;
    return fmt::format("((Region)({}, {}, {}, {}, {}, {}, {}, 0))", -x, -y, -z, array.start, array.size[0],
                       array.size[1], array.size[2]);
}

const Array* find_array(const TilePlan* plan, Expression node) {
    if (plan == nullptr) return nullptr;
    const auto found = std::ranges::find(plan->arrays, node, &Array::node);
    return found == plan->arrays.end() ? nullptr : &*found;
}

std::string in_tile(const Array& array, Shift shift = {}) {
    std::array<int, 3> cells{};
    cells.at(shift.axis) = shift.cells;
    return fmt::format("IN_TILE({}, {}, {}, {})", region_of(array), cells[0], cells[1], cells[2]);
}

/// The start of a level's function. A halo takes the flags of a mask from local memory, where they are.
std::string place_in_tile(const TilePlan& plan, bool in_halo) {
    const Array* flags = find_array(&plan, {});
    return fmt::format("    Place at = place_in(tile, x, y, z, {});\n", in_halo ? "ALL_AXES" : "0") +
           (in_halo ? "" : "    const point_t point = point_of(at);\n") +
           fmt::format("    if (MASKED) at.flags = {};\n", flags != nullptr
                                                               ? "REAL_AS_FLAGS(" + in_tile(*flags) + ')'
                                                           : in_halo ? "FLAGS_OF(cell_in_box(at))"
                                                                     : "FLAGS_OF(FIRST_CELL + point)");
}

}  // namespace

std::string CellArray::text() const {
    constexpr std::array names{"state", "direction", "solutions", "kept_cells", "(&MAP_OF(0, 0))"};
    return fmt::format("{}, {}", names.at(static_cast<int>(name)), row);
}

CellArray array_of(const Schedule& schedule, Expression node) {
    using enum CellArray::Name;
    if (!is_state_symbol(node)) return {kept_cells, schedule.cell_slots.at(node)};
    const Symbol& symbol = *graph_of(node).symbol_at(node);
    if (symbol.kind == Symbol::Kind::label) return {maps, graph_of(node).sparse.first_map + symbol.index};
    return {symbol.kind == Symbol::Kind::field      ? state
            : symbol.kind == Symbol::Kind::solution ? solutions
                                                    : direction,
            symbol.index};
}

std::string read_total(const Schedule& schedule, Expression reduction) {
    return fmt::format("{}({})", kind_of(reduction) == Operator::largest ? "LARGEST" : "MEAN",
                       schedule.total_slots.at(reduction.a()));
}

CellCode::CellCode(const Schedule& schedule, const Schedule::Step& step, UniformTable& uniforms)
    : schedule_(schedule), step_(step), uniforms_(uniforms) {
    for (const auto& [input, halo] : input_halos(step)) {
        const int last = graph_of(input).grid().axes - 1;
        const int planes = std::max(halo.below.at(last), halo.above.at(last));
        if (planes > 0) ghost_inputs_.push_back(input);
        ghost_planes_ = std::max(ghost_planes_, planes);
    }
}

std::string CellCode::source_of(Expression input) const {
    const auto place = std::ranges::find(ghost_inputs_, input);
    return fmt::format("&VALUE({}, 0), GHOSTS({})", array_of(schedule_, input).text(),
                       place == ghost_inputs_.end() ? 0 : place - ghost_inputs_.begin());
}

std::string CellCode::read(Expression node, const TilePlan* plan, bool in_halo) const {
    if (const Array* array = find_array(plan, node)) return in_tile(*array);
    if (is_state_symbol(node) || std::ranges::count(step_.reads, node) > 0) {
        return in_halo ? fmt::format("value_at({}, at, 0, 0, 0)", source_of(node))
                       : fmt::format("VALUE({}, point)", array_of(schedule_, node).text());
    }
    if (is_reduction(node)) return read_total(schedule_, node);
    if (!is_operator(node)) return normal_number(graph_of(node), *graph_of(node).symbol_at(node));
    if (!is_operator(node, Operator::shift)) throw std::logic_error("An operator was not lowered.");
    const Shift shift = Shift::of(detail_of(node));
    if (const Array* array = find_array(plan, node.a())) return in_tile(*array, shift);
    return fmt::format("value_at({}, at, {}, {}, {})", source_of(node.a()), shift.axis, shift.cells,
                       shift.is_flux ? 1 << shift.axis : 0);
}

Printer CellCode::printer(const TilePlan* plan, std::span<const Array> own) const {
    const auto is_stored = [=, this](Expression node) {
        return std::ranges::count(own, node, &Array::node) == 0 &&
               (find_array(plan, node) != nullptr || std::ranges::count(step_.reads, node) > 0);
    };
    const auto reader = [=, this](Expression node) {
        // An array may be a single atom, such as the noise on a face.
        if (std::ranges::count(own, node, &Array::node) == 0) return read(node, plan, !own.empty());
        TilePlan others = *plan;
        std::erase_if(others.arrays, [&](const Array& array) { return array.node == node; });
        return read(node, &others, true);
    };
    return Printer(uniforms_, reader, is_stored);
}

void CellCode::print_outputs(Printer& print, bool stores_results) const {
    const auto inside = [&](Expression node, const char* outside) {
        return graph_of(node).is_masked()
                   ? fmt::format("CELL_FIELD(at.flags) != 0 ? {} : {}", print(node), outside)
                   : print(node);
    };
    for (const Expression store : step_.stores)
        print.add(
            fmt::format("VALUE(kept_cells, {}, point) = {};", schedule_.cell_slots.at(store), print(store)));
    for (int i = 0; const Expression result : step_.results) {
        const std::string value = inside(result, step_.is_state ? "0" : "NAN");
        print.add(stores_results ? fmt::format("VALUE(result, {}, point) = {};", i++, value)
                                 : fmt::format("u[{}] = {};", i++, value));
    }
    for (int i = 0; const Expression total : step_.totals)
        print.add(fmt::format("u[{}] = {};", i++, inside(total, "0")));
    for (int i = 0; const auto& [node, odd] : step_.transforms)
        print.add(fmt::format("u[{}] = {};", i++, with_alternation(print(node), odd)));
}

std::string CellCode::at_point(const std::string& name) const {
    Printer print = printer(nullptr);
    for (int i = 0; const Expression load : step_.loads)
        print.define(load,
                     with_alternation(fmt::format("u[{}]", i++), schedule_.spectra[detail_of(load)].odd));
    print_outputs(print, true);
    return function_text(fmt::format("void {}(index_t point, real* u, STEP_ARGUMENTS)", name),
                         with_place(print.body(), "mesh"));
}

std::string CellCode::on_tile(const std::string& name, const TilePlan& plan, const std::string& finish,
                              const std::string& ending) const {
    const auto level_function = [&](const std::string& level, bool in_halo, const Printer& print) {
        return function_text(
            fmt::format("void {}(int x, int y, int z, real* u, Tile tile, STEP_ARGUMENTS)", level),
            place_in_tile(plan, in_halo) + print.body());
    };
    std::string functions;
    std::string body;
    std::string mirrors;
    for (auto first = plan.arrays.begin(); first != plan.arrays.end();) {
        const auto is_alike = [&](const Array& other) {
            return other.level == first->level && other.halo == first->halo;
        };
        const std::span<const Array> group(first, std::find_if_not(first, plan.arrays.end(), is_alike));
        const std::string level = fmt::format("{}_{}", name, first - plan.arrays.begin());
        Printer print = printer(&plan, group);
        for (int i = 0; const Array& array : group) {
            if (array.level > 0) {
                print.add(fmt::format("u[{}] = {};", i++, print(array.node)));
                if (graph_of(array.node).grid().has_walls())
                    mirrors += fmt::format("    if (meets_wall(tile, {0})) mirror_region(tile, {0}, {1});\n",
                                           region_of(array), array.flux_axes);
            } else if (array.node) {
                body += fmt::format("    copy_values(tile, {}, {}, {}, {});\n", region_of(array), array.run,
                                    source_of(array.node), array.flux_axes);
            } else {
                body += fmt::format("    copy_flags(tile, {}, {}, mesh);\n", region_of(array), array.run);
            }
        }
        if (first->level > 0) {
            functions += level_function(level, true, print);
            body += fmt::format("    WORK_OUT({}, {}, {}, {})\n", level, group.size(), region_of(*first),
                                first->run);
        }
        first += std::ssize(group);
        if (first != plan.arrays.end() && first->level == group[0].level) continue;
        body += "    TILE_BARRIER();\n";
        if (!mirrors.empty()) body += std::exchange(mirrors, {}) + "    TILE_BARRIER();\n";
    }
    Printer print = printer(&plan);
    print_outputs(print, false);
    body += fmt::format("    FINISH_TILE({}_last, {}, {}, {}, {})\n", name,
                        step_.results.size() + step_.totals.size(), shape_text(plan), plan.run, finish);
    return functions + level_function(name + "_last", false, print) +
           function_text(fmt::format("void {}(Tile tile, {} ending, STEP_ARGUMENTS)", name, ending), body);
}

std::string shape_text(const TilePlan& plan) {
    return fmt::format("((Shape)({}, {}, {}, 0))", plan.tile[0], plan.tile[1], plan.tile[2]);
}

}  // namespace spinodal

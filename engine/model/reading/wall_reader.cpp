// How a SystemReader reads [fields.….walls].

#include <numbers>

#include "engine/compiler/lowering/finite_volumes.hpp"
#include "engine/model/physics/wall_terms.hpp"
#include "engine/model/reading/system_reader.hpp"

namespace spinodal {

/// Where two parts of a wall overlap, the earlier holds.
std::vector<SystemReader::WallPart> SystemReader::wall_parts(int field, Wall::Kind kind) {
    std::vector<WallPart> found;
    for (int wall = 0; wall <= Wall::mask; ++wall) {
        const std::string key = wall_key(table(field), wall);
        Expression left = graph_.constant(1);
        for (const Wall::Part& part : table(field).walls.at(wall).parts) {
            const Expression holds =
                part.where.empty() ? graph_.constant(1) : keys_.number(key, part.where, field).with(Op::step);
            if (graph_.depends(holds, on_fields | on_noise))
                throw KeyError(key, "'where' may use the place, the time and the parameters, but no field");
            if (part.kind == kind) found.push_back({wall, key, part.formula, left * holds});
            left = left * (1 - holds);
        }
    }
    return found;
}

void SystemReader::read_wall_values(int field) {
    FieldEquation& equation = system_.fields[field];
    const auto& walls = table(field).walls;
    equation.bends_at_walls =
        std::ranges::any_of(walls, &Wall::is_set) || (fields_[field].axis >= 0 && graph_.walls() != 0);
    for (const auto& [wall, key, formula, share] : wall_parts(field, Wall::Kind::value)) {
        Coefficient value = coefficient(key, formula, Wall::names.at(wall), field);
        if (graph_.depends(read_varying(value, field), on_fields))
            throw KeyError(key,
                           "a value may use the place, the time and the parameters, but no field. A flux may "
                           "use fields");
        if (!share.equals(1)) need_stencils(key, "a value on a part of a wall");
        walls_.fix(graph_.field(field), wall, graph_[value.node],
                   graph_.is_spectral() ? Expression() : share);
        equation.at_walls.push_back(value);
        equation.has_wall_values = true;
        system_.has_stiff_walls |= table(field).solve.empty();
    }
}

Expression SystemReader::read_wall_energies() {
    Expression sum = graph_.constant(0);
    for (int field = 0; field < system_.field_count(); ++field) {
        for (const WallPart& part : wall_parts(field, Wall::Kind::angle))
            sum = sum + contact_energy(field, part);
        for (const auto& [wall, key, formula, share] : wall_parts(field, Wall::Kind::energy)) {
            const Expression energy = keys_.number(key, formula, field);
            refuse_noise(key, energy);
            sum = sum + wall_density(share.with(Op::when, system_.logarithms.extended(energy)), wall);
        }
    }
    return sum;
}

/// −γ cos θ (3φ − φ³)/4, with φ from −1 in the lower phase to 1 in the upper. The two differ by Young's γ cos
/// θ, and it has no slope in either, so it leaves them as they are. It is returned as a density.
///
/// Stencils of the second order give an interface of width w a tension that is too low by a share of Δ²/30w²
/// along an axis, and by half of that along a diagonal. So γ is that of the grid, at a usual angle.
Expression SystemReader::contact_energy(int field, const WallPart& part) {
    std::optional<Wetting>& wetting = system_.fields[field].wetting;
    const auto declared = [&](const char* name) { return graph_.declare_value(name, 0).node().symbol; };
    if (!wetting)
        wetting = Wetting{part.key, declared("lower_phase"), declared("upper_phase"), declared("tension"),
                          declared("barrier")};
    Coefficient angle = coefficient(part.key, part.formula, "angle", field);
    const Expression radians = std::numbers::pi / 180 * read_varying(angle, field);
    wetting->angles.push_back(angle);
    const Expression low = graph_.symbol(wetting->low);
    const Expression high = graph_.symbol(wetting->high);
    const Expression phi = (graph_.field(field) - 0.5 * (low + high)) * (2 / (high - low));
    Expression tension = graph_.symbol(wetting->tension);
    if (graph_.order() == 2) {
        const Expression width = 3 * tension / (8 * graph_.symbol(wetting->barrier));
        tension =
            tension *
            (1 - (0.8 / 30 * graph_.spacing(0) * graph_.spacing(graph_.grid().axes - 1) / (width * width))
                     .with(Op::finite)
                     .with(Op::min, 0.05));
    }
    return wall_density(part.share * (-0.25 * tension * radians.with(Op::cos) * (phi * (3 - phi * phi))),
                        part.wall);
}

Expression SystemReader::read_inflow(int field, Expression equation) {
    Expression sum = graph_.constant(0);
    for (const auto& [wall, key, formula, share] : wall_parts(field, Wall::Kind::flux)) {
        const Expression flux = keys_.number(key, formula, field);
        refuse_noise(key, flux);
        sum = sum + wall_inflow(share.with(Op::when, system_.logarithms.extended(flux)), wall, equation,
                                graph_.field(field));
    }
    return sum;
}

/// The potential stands where the grid line meets the wall, as a value does.
Expression SystemReader::read_baths(int field, Expression potential, bool counts_walls) {
    const std::vector<Coefficient>& mobility = system_.fields[field].mobilities[0].along;
    Expression sum = graph_.constant(0);
    for (const auto& [wall, key, formula, share] : wall_parts(field, Wall::Kind::potential)) {
        need_stencils(key, "a potential on a wall");
        const Expression held = keys_.number(key, formula, field);
        if (graph_.depends(held, on_fields | on_noise))
            throw KeyError(key, "a potential may use the place, the time and the parameters, but no field");
        for (int side = 0; side < 2 * graph_.grid().axes; ++side) {
            const Expression own =
                graph_[mobility[mobility.size() == 1 ? 0 : side / 2].node].with(Op::max, 0);
            const Expression drop = (counts_walls ? on_wall(held, side) : graph_.constant(0)) - potential;
            sum = sum +
                  (meets(graph_, wall, side) * on_wall(share, side))
                      .with(Op::when, graph_.radial_ratio(side) *
                                          (wall == Wall::mask ? graph_.per_cut_cell() : graph_.constant(1)) *
                                          own * drop /
                                          (graph_.reach(side) * graph_.spacing(side / 2).with(Op::power, 2)));
        }
    }
    return sum;
}

}  // namespace spinodal

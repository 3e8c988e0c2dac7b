// How a SystemReader reads [fields.….walls].

#include <numbers>

#include "engine/model/physics/wall_terms.hpp"
#include "engine/model/reading/system_reader.hpp"

namespace spinodal {
namespace {

/// The numbers of the walls of that kind.
std::vector<int> walls_with(const Field& field, Wall::Kind kind) {
    std::vector<int> found;
    for (int wall = 0; wall < std::ssize(field.walls); ++wall) {
        if (field.walls.at(wall).kind == kind) found.push_back(wall);
    }
    return found;
}

}  // namespace

void SystemReader::read_wall_values(int field) {
    FieldEquation& equation = system_.fields[field];
    equation.bends_at_walls = walls_with(table(field), Wall::Kind::none).size() < Wall::names.size() ||
                              (fields_[field].axis >= 0 && graph_.walls() != 0);
    for (const int wall : walls_with(table(field), Wall::Kind::value)) {
        Coefficient value = coefficient(wall_key(table(field), wall), table(field).walls.at(wall).formula,
                                        Wall::names.at(wall), field);
        if (graph_.depends(read_varying(value, field), on_fields))
            throw KeyError(value.key,
                           "a value may use the place, the time and the parameters, but no field. A flux may "
                           "use fields");
        walls_.fix(graph_.field(field), wall, graph_[value.node]);
        equation.at_walls.push_back(value);
        equation.has_wall_values = true;
        system_.has_stiff_walls |= table(field).solve.empty();
    }
}

Expression SystemReader::read_wall_energies() {
    Expression sum = graph_.constant(0);
    for (int field = 0; field < system_.field_count(); ++field) {
        for (const int wall : walls_with(table(field), Wall::Kind::angle))
            sum = sum + contact_energy(field, wall);
        for (const int wall : walls_with(table(field), Wall::Kind::energy)) {
            const std::string key = wall_key(table(field), wall);
            const Expression energy = keys_.number(key, table(field).walls.at(wall).formula, field);
            refuse_noise(key, energy);
            sum = sum + wall_density(system_.logarithms.extended(energy), wall);
        }
    }
    return sum;
}

/// −γ cos θ (3φ − φ³)/4, with φ from −1 in the lower phase to 1 in the upper. The two differ by Young's γ cos
/// θ, and it has no slope in either, so it leaves them as they are. It is returned as a density.
///
/// On a staircase, an interface would be shorter in some places than in others, and stick there. So it also
/// pays for the way to the true edge: 2W sin²θ for each volume, which is its energy less what the wall gains
/// by the same shift.
Expression SystemReader::contact_energy(int field, int wall) {
    const std::string key = wall_key(table(field), wall);
    std::optional<Wetting>& wetting = system_.fields[field].wetting;
    const auto declared = [&](const char* name) { return graph_.declare_value(name, 0).node().symbol; };
    if (!wetting)
        wetting = Wetting{key, declared("lower_phase"), declared("upper_phase"), declared("tension"),
                          declared("barrier")};
    Coefficient angle = coefficient(key, table(field).walls.at(wall).formula, "angle", field);
    const Expression radians = std::numbers::pi / 180 * read_varying(angle, field);
    wetting->angles.push_back(angle);
    const Expression low = graph_.symbol(wetting->low);
    const Expression high = graph_.symbol(wetting->high);
    const Expression phi = (graph_.field(field) - 0.5 * (low + high)) * (2 / (high - low));
    const Expression density = wall_density(
        -0.25 * graph_.symbol(wetting->tension) * radians.with(Op::cos) * (phi * (3 - phi * phi)), wall);
    if (wall != Wall::mask) return density;
    const Expression height =
        graph_.symbol(wetting->barrier) * (1 - phi * phi).with(Op::max, 0).with(Op::power, 2);
    return density + sliver_density(2 * radians.with(Op::sin).with(Op::power, 2) * height);
}

Expression SystemReader::read_inflow(int field, Expression equation) {
    Expression sum = graph_.constant(0);
    for (const int wall : walls_with(table(field), Wall::Kind::flux)) {
        const std::string key = wall_key(table(field), wall);
        const std::string& text = table(field).walls.at(wall).formula;
        const Expression flux = keys_.number(key, text, field);
        refuse_noise(key, flux);
        sum = sum + wall_inflow(system_.logarithms.extended(flux), wall, equation, graph_.field(field));
    }
    return sum;
}

}  // namespace spinodal

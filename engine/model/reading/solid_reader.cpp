// How a SystemReader reads the misfits and [elasticity].

#include <fmt/format.h>
#include <Eigen/Cholesky>

#include "engine/model/reading/system_reader.hpp"
#include "engine/support/text/spelling.hpp"

namespace spinodal {
namespace {

bool names_z(const Formulas& tensor) {
    return tensor.list.size() == 6 || std::ranges::any_of(tensor.table, [](const Definition& entry) {
               return entry.name.ends_with('z');
           });
}

}  // namespace

bool SystemReader::has_misfit() const {
    const auto strains = [](const FieldEquation& field) {
        return field.misfit.varies || !field.misfit.formula.is_constant() || field.misfit.formula({}) != 0;
    };
    return std::ranges::any_of(system_.fields, strains);
}

bool SystemReader::is_plain_solid() const {
    return !(graph_.is_masked() && has_misfit()) && scenario_.elasticity.is_cubic() &&
           scenario_.elasticity.pressure.empty() && !scenario_.elasticity.stress.is_set() &&
           !scenario_.elasticity.strain.is_set() &&
           std::ranges::none_of(system_.stiffness, &Coefficient::varies) &&
           std::ranges::all_of(scenario_.fields, &Formulas::is_single, &Field::misfit);
}

/// One formula stands for the same along all three axes.
Tensor SystemReader::read_tensor(const std::string& key, const Formulas& formulas, int field) {
    const std::size_t count = formulas.list.size();
    if (count != 0 && count != 6 && (count != 3 || graph_.grid().axes == 3)) {
        keys_.fail({key, fmt::format("has {} entries. Give [xx, yy, zz, yz, xz, xy]{}", count,
                                     graph_.grid().axes < 3 ? ", or [xx, yy, xy] for plane strain" : "")});
    }
    std::array<std::string, 6> texts;
    std::fill_n(texts.begin(), 3, formulas.formula);
    for (std::size_t i = 0; i < count; ++i) texts.at(count == 3 && i == 2 ? 5 : i) = formulas.list[i];
    const std::vector<std::string> names(tensor_components.begin(), tensor_components.end());
    for (const auto& [name, formula] : formulas.table) {
        const auto place = std::ranges::find(names, name);
        if (place == names.end())
            keys_.fail(
                {key, fmt::format("there is no component '{}'. Choose from: {}", name, listed(names))});
        texts.at(place - names.begin()) = formula;
    }
    Tensor tensor;
    for (std::size_t i = 0; i < tensor.size(); ++i) {
        tensor.at(i) = texts.at(i).empty() ? graph_.constant(0) : keys_.number(key, texts.at(i), field);
        refuse_noise(key, tensor.at(i));
    }
    return tensor;
}

ExpressionMatrix SystemReader::read_stiffness_table() {
    const std::string key = "elasticity.stiffness";
    const Elasticity& elastic = scenario_.elasticity;
    const auto found = std::ranges::find(scenario_.tables, elastic.stiffness, &Table::name);
    if (found == scenario_.tables.end() || found->columns != 6 || found->rows() != 6)
        keys_.fail({key, "must be the name of a table of 6 × 6 under [tables]"});
    if (!(elastic.c11 + elastic.c12 + elastic.c44).empty())
        keys_.fail({key, "takes the place of c11, c12 and c44. Remove those"});
    const Eigen::Matrix<double, 6, 6> entries(found->entries.data());
    if (!entries.isApprox(entries.transpose(), 1e-9) || entries.llt().info() != Eigen::Success)
        keys_.fail({key, "must be symmetric and positive definite, or the lattice is unstable"});
    ExpressionMatrix matrix(6);
    for (int n = 0; n < 36; ++n)
        matrix[n / 6].push_back(keys_.number(
            key,
            fmt::format("{}[{}, {}]", found->name, std::min(n / 6, n % 6) + 1, std::max(n / 6, n % 6) + 1)));
    return matrix;
}

Stiffness SystemReader::read_stiffness() {
    const Elasticity& elastic = scenario_.elasticity;
    auto& [c11, c12, c44] = system_.stiffness;
    Stiffness cubic{read_varying(c11), read_varying(c12), read_varying(c44)};
    if (elastic.is_cubic()) return cubic;
    const std::string key = elastic.angles.is_set() ? "elasticity.angles" : "elasticity.stiffness";
    if (graph_.walls() != 0)
        keys_.fail(
            {key, "needs a periodic box without a mask, since such a lattice is not its own mirror image"});
    if (!elastic.angles.table.empty() || (!elastic.angles.list.empty() && elastic.angles.list.size() != 3))
        keys_.fail({key, "is one angle about z, or a list of Bunge's three"});
    Vector angles{graph_.constant(0), graph_.constant(0), graph_.constant(0)};
    for (std::size_t i = 0; const std::string& text : elastic.angles.all()) {
        if (!text.empty()) refuse_noise(key, angles.at(i++) = keys_.number(key, text));
    }
    return Stiffness::turned(elastic.stiffness.empty() ? cubic.as_matrix() : read_stiffness_table(), angles);
}

Expression SystemReader::read_pressure() {
    const std::string key = "elasticity.pressure";
    if (!scenario_.mask.is_set())
        keys_.fail(
            {key, "loads the edge of a mask, but there is none. Set grid.mask, or give elasticity.stress"});
    const Expression pressure = keys_.number(key, scenario_.elasticity.pressure);
    if (!graph_.is_uniform(pressure))
        keys_.fail({key, "must be the same everywhere. Use numbers, parameters and the time only"});
    return pressure;
}

/// Where a solid is cut through, the solve leaves some force unmet.
void SystemReader::require_borne(const Tensor& load) {
    Expression size = graph_.constant(0);
    for (const Expression part : load) size = size + part.with(Op::abs);
    if (size.equals(0)) return;
    const Expression unmet = equilibrium_->unmet_force * graph_.spacing(0);
    system_.requirements.push_back(
        {"elasticity.stress",
         "finds no solid that runs through the box to bear it. Join the pieces, or give elasticity.strain",
         (size.with(Op::step) * graph_.make(Operator::largest, unmet).with(Op::abs)).number,
         (0.01 * size).number});
}

const Equilibrium& SystemReader::equilibrium() {
    if (equilibrium_) return *equilibrium_;
    enter("the stress");
    const Elasticity& elastic = scenario_.elasticity;
    if (elastic.stress.is_set() && elastic.strain.is_set())
        keys_.fail({"elasticity.strain",
                    "the mean strain and the mean stress cannot both be given. Remove one of them"});
    system_.is_elastic_ = elastic.stiffness.empty();
    Solid solid{
        .stiffness = read_stiffness(), .eigenstrain = {}, .load = {}, .is_clamped = elastic.strain.is_set()};

    const std::string load_key = solid.is_clamped ? "elasticity.strain" : "elasticity.stress";
    const Formulas& load = solid.is_clamped ? elastic.strain : elastic.stress;
    solid.load = read_tensor(load_key, load, KeyReader::nobody);
    for (std::size_t n = 0; n < solid.load.size(); ++n) {
        const auto [i, j] = tensor_axes.at(n);
        if (graph_.depends(solid.load.at(n), on_cell | on_fields))
            keys_.fail(
                {load_key,
                 "is a mean, so it must be the same everywhere. Use numbers, parameters and the time only"});
        if (!solid.is_clamped && i != j && !solid.load.at(n).equals(0) &&
            (graph_.grid().wall.at(i) || graph_.grid().wall.at(j)))
            keys_.fail({load_key,
                        "has a shear along a wall, but a wall lets the solid slide. Make that axis periodic, "
                        "or give elasticity.strain"});
    }

    solid.eigenstrain.fill(graph_.constant(0));
    bool has_z = names_z(load) || graph_.grid().axes == 3;
    for (int field = 0; field < system_.field_count(); ++field) {
        const Formulas& misfit = table(field).misfit;
        Tensor own = read_tensor(key_of(field, "misfit"), misfit.is_single() ? Formulas() : misfit, field);
        if (!system_.fields[field].misfit.is_absent())
            std::fill_n(own.begin(), 3,
                        read_varying(system_.fields[field].misfit, field) * graph_.field(field));
        for (std::size_t n = 0; n < own.size(); ++n)
            solid.eigenstrain.at(n) = solid.eigenstrain.at(n) + own.at(n);
        solid.is_plane |= !misfit.is_single();
        has_z |= names_z(misfit);
    }
    solid.is_plane = (solid.is_plane || !load.is_single()) && !has_z;

    const bool is_staggered =
        graph_.is_masked() || (system_.has_high_contrast && elastic.is_cubic() &&
                               std::ranges::any_of(system_.stiffness, &Coefficient::varies));
    if (std::ranges::any_of(system_.stiffness, &Coefficient::varies)) {
        const auto [a, b, c] =
            std::tuple(graph_[system_.stiffness[0].node], graph_[system_.stiffness[1].node],
                       graph_[system_.stiffness[2].node]);
        const Expression least = (a - b).with(Op::min, a + 2 * b).with(Op::min, c);
        // The staggered grid takes a void as it is.
        const Expression is_stable = is_staggered ? 1 - (-least).with(Op::step) : least.with(Op::step);
        for (const Coefficient& each : system_.stiffness) {
            if (each.varies) system_.solve_coefficients.push_back(each.node);
        }
        system_.requirements.push_back({"elasticity.c11",
                                        "makes the lattice unstable in a share of {:.2g} of the domain. It "
                                        "needs c11 > c12, c11 + 2 c12 > 0 and c44 > 0 everywhere",
                                        (1 - is_stable).number, graph_.constant(0).number});
    }
    equilibrium_ = elastic.pressure.empty() ? equilibrium_of(solid, is_staggered)
                                            : equilibrium_under(read_pressure(), solid);
    if (is_staggered && !solid.is_clamped) require_borne(solid.load);
    for (std::size_t n = 0; n < tensor_components.size(); ++n) {
        if (is_operator(equilibrium_->strain.at(n)))
            system_.labels.emplace(equilibrium_->strain.at(n).number,
                                   std::string("strain.") + tensor_components.at(n));
    }
    being_read_.pop_back();
    return *equilibrium_;
}

}  // namespace spinodal

#pragma once

#include "engine/equations/key_reader.hpp"

namespace spinodal {

/// Fills in an EquationSystem from its scenario. The energy and the rates are read when they are first asked
/// for, so they may refer to each other in any order that is no cycle.
class SystemReader {
public:
    SystemReader(const Scenario& scenario, EquationSystem& system);

    /// Throws KeyError.
    void read();

private:
    void read_parameters();
    /// One that is not uniform is read later, unless it must be.
    Coefficient coefficient(const std::string& key, const std::string& text, const std::string& name);
    Coefficient uniform_coefficient(const std::string& key, const std::string& text, const std::string& name);
    void read_varying(Coefficient& coefficient);
    void read_coefficients(const Field& field, FieldEquation& equation);
    void read_mobility(int field);

    Expression potential(int field);
    /// Without thermal noise.
    Expression rate(int field);
    Expression gradient_flow(int field);
    /// A rate or a source.
    Expression read_term(const std::string& key, const std::string& text);
    /// Marks something as being read, and refuses it if it is so already.
    void enter(const std::string& name);

    void add_thermal_noise();
    void read_observables();
    void derive_host_formulas();
    void find_drives();
    void derive_traits();

    const Scenario& scenario_;
    EquationSystem& system_;
    OperatorGraph& graph_;
    KeyReader keys_;
    bool has_coefficients_ = false;
    Expression floor_;
    Expression least_log_;
    Expression typed_energy_;
    std::vector<std::string> being_read_;
    /// For each field whose rate another equation uses, the symbol that stands for its thermal noise
    /// meanwhile.
    std::map<int, Expression> borrowed_noise_;
};

}  // namespace spinodal

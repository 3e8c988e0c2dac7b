// The value of --set, --vary, --shard or fft.tuning, as its first letter says.

#include "engine/device/fft/recipe.hpp"
#include "engine/run/study/shard.hpp"
#include "engine/run/study/sweep_plan.hpp"
#include "tests/fuzz/saving.hpp"

void spinodal::fuzz(const std::string& input) {
    if (input.empty() || input.find("file") != std::string::npos) return;
    const auto load = [](const std::vector<std::string>& overrides) {
        return read_scenario(
            "grid.size = [8, 8]\nparameters.a = 1\nmodel.free_energy = 'a * c^4'\nfields.c.initial = "
            "0\ntime.end = 1",
            "plain", overrides);
    };
    const std::string value = input.substr(1);
    if (input[0] == 's') expect_to_survive_saving(load({value}));
    if (input[0] == 'v') {
        const SweepPlan plan(load, {value}, 2);
        for (const SweepPlan::Run& run : plan.runs())
            expect(run.folder.find('/') == std::string::npos && run.folder.size() <= 255,
                   run.folder + " can name a folder");
    }
    if (input[0] == 'k') {
        const Shard shard = Shard::choose(value);
        expect(shard.index >= 0 && shard.index < shard.count, "a shard is one of its count");
    }
    if (input[0] == 't') {
        const Recipe recipe = Recipe{"fused"}.with(value);
        expect(Recipe{"fused"}.with(recipe.tuning()) == recipe, "a recipe's text gives it back");
    }
}

// A typed model with no energy, through every command.

#include <QFile>

#include "tests/commands/command_fixture.hpp"

namespace spinodal {
namespace {

using testing::HasSubstr;

class TypedModel : public Commands {
protected:
    TypedModel() {
        QFile file(path("heat.toml"));
        EXPECT_TRUE(file.open(QIODevice::WriteOnly));
        file.write(R"toml(
grid = { size = [32], length = [6.283185307179586] }
parameters = { D = 1 }
definitions = { flux = "-D * grad(u)" }
fields.u = { rate = "-div(flux)", initial = "cos(x)" }
measures = { power = "u^2", row = "t" }
time = { end = 1, tolerance = 1e-9 }
output = { times = [0.5], fields = ["flux", "u / 2"] }
)toml");
    }

    void succeed(const QStringList& arguments) const {
        const Outcome outcome = spinodal(arguments);
        EXPECT_EQ(outcome.status, 0) << outcome.errors;
        EXPECT_THAT(outcome.errors, testing::Not(HasSubstr("nan")));
    }
};

TEST_F(TypedModel, ARunStoresItsMeasuresAndQuantitiesAndResumesToTheBit) {
    succeed({"run", "heat.toml", "--out", "whole"});
    const CsvTable table(path("whole/energy.csv"));
    EXPECT_EQ(table.texts("free_energy").join(""), "");
    EXPECT_NEAR(table.numbers("power").back(), std::exp(-2) / 2, 1e-6);
    EXPECT_EQ(table.numbers("row"), table.numbers("time"));
    EXPECT_NEAR(array("whole/flux.x.npy", "(32, ")[8], std::exp(-1), 1e-6);
    EXPECT_NEAR(array("whole/snapshots/u_2_0000.npy", "(32, ")[0], std::exp(-0.5) / 2, 1e-6);

    succeed({"run", "heat.toml", "--out", "parts", "--set", "time.end=0.5"});
    succeed({"resume", "parts", "--set", "time.end=1"});
    expect_same_files("whole", "parts", {"energy.csv", "u.npy", "flux.x.npy", "snapshots/index.csv"});

    succeed({"export", "whole", "--out", "flux.npy", "--set", "view.show=flux.x"});
    EXPECT_NEAR(array("flux.npy", "(32, ")[8], std::exp(-1), 1e-6);
    succeed({"export", "whole", "--out", "all.vti"});
    EXPECT_THAT(read_file(path("all.vti")).toStdString(), HasSubstr("Name=\"flux.x\""));
    succeed({"export", "whole", "--out", "flux.png", "--set", "view.show=flux.x"});
    succeed({"plot", "whole", "--out", "chart.csv"});
    EXPECT_THAT(read_file(path("chart.csv")).toStdString(), HasSubstr("\"power\",1,0.0676"));
}

TEST_F(TypedModel, ASweepAveragesItsMeasures) {
    succeed({"sweep", "heat.toml", "--out", "sweep", "--vary", "parameters.D=1,2"});
    const CsvTable means(path("sweep/means.csv"));
    EXPECT_NEAR(means.numbers("power").back(), std::exp(-4) / 2, 1e-6);
    EXPECT_EQ(means.numbers("seeds").back(), 1);
}

TEST_F(TypedModel, ExplainNeedsNoDevice) {
    environment.insert("OCL_ICD_VENDORS", path("none"));
    const Outcome outcome = spinodal({"explain", "heat.toml", "--kernels"});
    EXPECT_EQ(outcome.status, 0) << outcome.errors;
    EXPECT_THAT(outcome.output.toStdString(),
                AllOf(HasSubstr("u is conserved"), HasSubstr("Stiff part"), HasSubstr("Passes"),
                      HasSubstr("Memory"), HasSubstr("kernel void")));
}

TEST_F(Commands, ResumeTakesACoefficientThatNeedsNewKernels) {
    ASSERT_EQ(run("a", {"time.end=0.1", "parameters.mean=0.5"}).status, 0);
    const Outcome outcome = spinodal({"resume", "a", "--set", "time.end=5", "--set", "fields.c.order=0"});
    ASSERT_EQ(outcome.status, 0) << outcome.errors;
    EXPECT_NEAR(CsvTable(path("a/energy.csv")).numbers("mean_c").back(), 1, 1e-3);
}

}  // namespace
}  // namespace spinodal

#include "engine/run/study/shard.hpp"

#include <gmock/gmock.h>

#include <QStringList>

#include "engine/run/study/progress.hpp"

namespace spinodal {
namespace {

std::string shard_under(const QString& variables, const std::string& flag = {}) {
    const QStringList settings = variables.split(' ');
    for (const QString& setting : settings)
        qputenv(qPrintable(setting.section('=', 0, 0)), setting.section('=', 1).toUtf8());
    const Shard shard = Shard::choose(flag);
    for (const QString& setting : settings) qunsetenv(qPrintable(setting.section('=', 0, 0)));
    return QString("%1/%2 at %3").arg(shard.index).arg(shard.count).arg(shard.local).toStdString();
}

TEST(Shard, ComesFromTheScheduler) {
    EXPECT_EQ(shard_under("OMPI_COMM_WORLD_RANK=5 OMPI_COMM_WORLD_SIZE=8 OMPI_COMM_WORLD_LOCAL_RANK=1"),
              "5/8 at 1");
    EXPECT_EQ(shard_under("PMI_RANK=1 PMI_SIZE=2", "0/3"), "0/3 at 0");
    EXPECT_EQ(shard_under("SLURM_JOB_ID=9 SLURM_STEP_ID=0 SLURM_PROCID=0 SLURM_NTASKS=8 "
                          "SLURM_STEP_NUM_TASKS=4 SLURM_LOCALID=0"),
              "0/4 at 0");
    EXPECT_EQ(shard_under("SLURM_JOB_ID=9 SLURM_PROCID=0 SLURM_NTASKS=8"), "0/1 at 0");
    const QString first_of_six = "SLURM_JOB_ID=9 SLURM_PROCID=0 SLURM_NTASKS=6 ";
    for (const char* shell : {"SLURM_STEP_ID=-5", "SLURM_STEPID=-6", "SLURM_STEP_ID=4294967290",
                              "SLURM_STEP_ID=2 SLURM_STEP_NUM_TASKS=6 SLURM_PTY_PORT=41000",
                              "SLURM_STEP_ID=2 SLURM_PTY_PORT=41000 PMI_RANK=0 PMI_SIZE=6"})
        EXPECT_EQ(shard_under(first_of_six + shell), "0/1 at 0") << shell;
    EXPECT_EQ(shard_under(first_of_six + "SLURM_PTY_PORT=41000 PMI_RANK=2 PMI_SIZE=3 MPI_LOCALRANKID=2"),
              "2/3 at 2");
    const QString array =
        "SLURM_ARRAY_TASK_ID=3 SLURM_ARRAY_TASK_MIN=1 SLURM_ARRAY_TASK_MAX=4 SLURM_ARRAY_TASK_COUNT=4";
    EXPECT_EQ(shard_under(array), "2/4 at 2");
    EXPECT_EQ(shard_under(array + " SLURM_PROCID=1 SLURM_NTASKS=2 SLURM_LOCALID=1"), "5/8 at 1");
}

TEST(Shard, RanksTakeTheGpusInTurn) {
    std::vector<Device> devices(3);
    for (int i = 0; i < 3; ++i)
        devices[i] = {.number = i, .name = {}, .platform = i == 0 ? "CPU" : "GPU", .is_gpu = i > 0};
    for (const int local : {0, 1, 2})
        EXPECT_EQ((Shard{local, 3, local}.device_among(devices).number), 1 + local % 2);
}

TEST(WorkGauge, FollowsStepsThatGrow) {
    for (const double power : {1.0, 3.0}) {
        WorkGauge gauge(0, std::pow(100, power));
        double share = 0;
        for (int seconds = 1; seconds <= 25; ++seconds)
            share = gauge.share(seconds, std::pow(seconds, power));
        EXPECT_NEAR(share, 0.25, 1e-9);
        EXPECT_THAT(time_left_text(25, 0.25), "about 75 s left");
        EXPECT_THAT(time_left_text(60, 0.25, true), "1 to 6 min left");
    }
}

}  // namespace

}  // namespace spinodal

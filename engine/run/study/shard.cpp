#include "engine/run/study/shard.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "engine/support/error.hpp"
#include "engine/support/system/environment.hpp"
#include "engine/support/text/words.hpp"

namespace spinodal {
namespace {

/// The first of these variables that holds a number.
std::optional<int> variable(std::initializer_list<const char*> names) {
    for (const char* name : names) {
        if (const std::optional<int> value = number_from<int>(environment_variable(name))) return value;
    }
    return std::nullopt;
}

Shard of_launcher() {
    if (const auto count = variable({"OMPI_COMM_WORLD_SIZE"}))
        return {variable({"OMPI_COMM_WORLD_RANK"}).value_or(0), *count};
    // A batch script, and the shell of `salloc` or `srun --pty`, see the tasks of their whole job, but are
    // one process until they call a launcher. Slurm gives the first two no step, or one with a negative
    // number.
    const auto rank = variable({"SLURM_PROCID"});
    const bool is_pty_shell = rank == 0 && variable({"SLURM_PTY_PORT"}) && !variable({"MPI_LOCALRANKID"});
    const bool is_script = rank == 0 && variable({"SLURM_JOB_ID"}) &&
                           variable({"SLURM_STEP_ID", "SLURM_STEPID"}).value_or(-1) < 0;
    if (const auto count = variable({"PMI_SIZE"}); count && !is_pty_shell)
        return {variable({"PMI_RANK"}).value_or(0), *count};
    if (!rank || is_pty_shell || is_script) return {};
    return {*rank, variable({"SLURM_STEP_NUM_TASKS", "SLURM_NTASKS"}).value_or(1)};
}

Shard of_array() {
    const auto id = variable({"SLURM_ARRAY_TASK_ID"});
    if (!id) return {};
    const int first = variable({"SLURM_ARRAY_TASK_MIN"}).value_or(0);
    const int step = std::max(1, variable({"SLURM_ARRAY_TASK_STEP"}).value_or(1));
    const int span = (variable({"SLURM_ARRAY_TASK_MAX"}).value_or(-1) - first) / step + 1;
    const int count = variable({"SLURM_ARRAY_TASK_COUNT"}).value_or(span);
    if (span > count)
        throw InputError("This Slurm array has gaps, so its tasks cannot be numbered. Give --shard K/N.");
    return {(*id - first) / step, count};
}

}  // namespace

int Shard::launched() {
    return of_launcher().count;
}

Shard Shard::choose(const std::string& text) {
    Shard shard;
    if (text.empty()) {
        const Shard task = of_array();
        const Shard rank = of_launcher();
        shard = {task.index * rank.count + rank.index, task.count * rank.count};
    } else {
        const std::size_t slash = text.find('/');
        shard = {number_from<int>(text.substr(0, slash)).value_or(-1),
                 slash == std::string::npos ? 0 : number_from<int>(text.substr(slash + 1)).value_or(0)};
    }
    if (shard.index < 0 || shard.index >= shard.count) {
        throw InputError(fmt::format(
            "--shard {}: write it as K/N, with K from 0 to N − 1, such as 0/4.",
            text.empty() ? fmt::format("{}/{} (from the scheduler)", shard.index, shard.count) : text));
    }
    shard.local = launched() > 1
                      ? variable({"OMPI_COMM_WORLD_LOCAL_RANK", "MPI_LOCALRANKID", "SLURM_LOCALID"})
                            .value_or(shard.index)
                      : shard.index;
    return shard;
}

Device Shard::device_among(const std::vector<Device>& devices) const {
    const Device best = choose_device(devices);
    std::vector<Device> alike;
    std::ranges::copy_if(devices, std::back_inserter(alike), [&](const Device& device) {
        return device.platform == best.platform && device.is_gpu == best.is_gpu &&
               device.shares_host_memory == best.shares_host_memory;
    });
    return alike[static_cast<std::size_t>(local) % alike.size()];
}

}  // namespace spinodal

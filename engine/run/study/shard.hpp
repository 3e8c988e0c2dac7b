#pragma once

#include "engine/device/compute/device.hpp"

namespace spinodal {

/// One process's part of a sweep: the runs whose number leaves that remainder.
struct Shard {
    int index = 0;
    int count = 1;
    int local = 0;  ///< Its rank among the processes of its machine.

    /// From "K/N"; without that from the variables of mpirun, srun and a Slurm array, where the ranks of an
    /// array's tasks multiply. Throws an InputError.
    static Shard choose(const std::string& text);
    /// How many processes mpirun or srun says that it has started.
    static int launched();

    bool takes(std::size_t run) const { return static_cast<int>(run % count) == index; }
    /// The processes of a machine take its best GPUs in turn.
    Device device_among(const std::vector<Device>& devices) const;
};

}  // namespace spinodal

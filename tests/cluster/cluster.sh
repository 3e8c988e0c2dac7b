#!/usr/bin/env bash
# Tries Spinodal under real launchers.
#
#   cluster.sh BUILD [models|mpich|slurm]...
#
# All of it runs in namespaces of its own, whose network has only the loopback address, and whose processes end
# with this script.
set -euo pipefail
here=$(cd "$(dirname "$0")" && pwd)
build=$1 parts=("${@:2}")
((${#parts[@]})) || parts=(models mpich slurm)
work=$build/cluster mpich=$build/mpich

if [[ -z ${IN_OWN_NETWORK:-} ]]; then
    if [[ " ${parts[*]} " == *" mpich "* && ! -d $mpich ]]; then
        command -v micromamba >/dev/null || { echo "cluster: MPICH comes through micromamba" >&2 && exit 1; }
        micromamba create -qy -p "$mpich" -c conda-forge mpich 'fftw=*=mpi_mpich_*'
    fi
    as_root=()
    ((EUID == 0)) || as_root=(sudo)
    exec "${as_root[@]}" env IN_OWN_NETWORK=1 unshare --net --uts --pid --fork --kill-child --mount-proc "$0" "$@"
fi
trap 'exit 1' INT TERM
ip link set lo up
ip address add 127.0.0.2/8 dev lo # With 127.0.0.1 alone, the resolver tells Slurm that there is no IPv4.
hostname localhost
export PATH=$build:$PATH OMPI_MCA_btl=self,vader OMPI_MCA_oob_tcp_if_include=lo POCL_MAX_PTHREAD_COUNT=1
rm -rf "$work"
mkdir -p "$work"
cd "$work"

# Until a command succeeds.
await() {
    local deadline=$((SECONDS + 300))
    until "$@"; do
        ((SECONDS < deadline)) || { echo "cluster: gave up on '$*'. The logs are in $work." >&2 && exit 1; }
        sleep 0.5
    done
}

node_is_idle() { [[ $(sinfo -h -o %T 2>/dev/null) == idle ]]; }
queue_is_empty() { [[ -z $(squeue -h) ]]; }
has_said() { [[ -f large.log ]] && (($(grep -c "$1" large.log) >= $2)); }

try_models() {
    "$here/models.sh" "$build/spinodal" "$work/models"
}

# With the library built for MPICH, as the manual says.
try_mpich() {
    mkdir for-mpich
    g++ -std=c++20 -O2 -shared -fPIC -I"$here/../.." -I"$mpich/include" "$here/../../engine/support/system/mpi/transport.cpp" \
        -L"$mpich/lib" -Wl,-rpath,"$mpich/lib" -lfftw3_mpi -lfftw3 -lmpi -o for-mpich/libspinodal_mpi.so
    LD_LIBRARY_PATH=$work/for-mpich LAUNCHER=$mpich/bin/mpiexec "$here/models.sh" "$build/spinodal" "$work/mpich" dirk2
    "$mpich/bin/mpiexec" -n 2 spinodal sweep spinodal --set time.end=5 --seeds 4 --out hydra 2>&1 | grep 'Shard 1/2'
    # Open MPI's library under MPICH's launcher must not pass for a distributed run.
    ("$mpich/bin/mpiexec" -n 2 spinodal run spinodal --out mixed --distributed 2>&1 || true) | grep -m1 'MPI sees each alone'
}

start_slurm() {
    mkdir state spool
    mungekey --create --keyfile munge.key
    munged --force --key-file "$work/munge.key" --socket "$work/munge" --pid-file "$work/munge.pid" \
        --log-file "$work/munge.log" --seed-file "$work/munge.seed"
    export SLURM_CONF=$work/slurm.conf
    sed "s|@WORK@|$work|g" "$here/slurm.conf" >"$SLURM_CONF"
    slurmctld
    slurmd
    await node_is_idle
}

# Submits the script of the manual that has that job name.
submit() {
    awk -v name="$1" 'BEGIN { RS = "```" } $0 ~ "--job-name=" name "\n" { sub(/^shell\n/, ""); print }' \
        "$here/../../docs/cluster.md" >"$1.sh"
    sbatch --output="$1.log" --open-mode=append "${@:2}" "$1.sh"
}

try_slurm() {
    start_slurm
    spinodal presets coarsening | sed -E 's/^(size|length) = .*/\1 = [64, 64]/' >mine.toml
    spinodal sweep mine.toml --seeds 16 --out alone 2>alone.log
    for way in tasks array; do
        submit "$way"
        await queue_is_empty
        cmp alone/sweep.csv "$way/sweep.csv"
        echo "$way: $(grep -c Shard "$way.log") shards give the table of one process"
    done

    # It would outlast any limit, so it is stopped by hand once it has been requeued, and then given an end.
    spinodal presets spinodal | sed -E 's/^end = .*/end = 1e6\nstep = 0.01/; /^tolerance/d; s/single/double/' >mine.toml
    submit large --ntasks=2 --time=3
    await has_said 'Stopped at' 1
    stopped=$(sed -n 's/^Stopped at t = \([^ ]*\)\. .*/\1/p' large.log)
    await has_said 'back end' 2
    sleep 5
    scontrol show job | grep -o 'Restarts=1'
    scancel --signal=USR1 --name=large
    await has_said 'Stopped at' 2
    scancel --name=large
    await queue_is_empty
    end=$(spinodal analyze large | awk '$1 == "time" { print int($2) + 2 }')
    srun --ntasks=3 --mpi=pmix spinodal resume large --set "time.end=$end" --distributed
    spinodal run mine.toml --set "time.end=$end" --set fft.backend=vkfft --out serial
    echo -n "large: stopped by its limit at t = $stopped and requeued; it differs from a serial run by "
    /usr/bin/python3 "$here/alike.py" serial large 1e-6
    scontrol shutdown
}

for part in "${parts[@]}"; do
    echo "== $part"
    "try_$part"
done

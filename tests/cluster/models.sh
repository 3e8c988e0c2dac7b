#!/usr/bin/env bash
# Runs presets of every kind on three ranks and serially, and prints how far the results differ.
#
#   models.sh PROGRAM FOLDER [NAME...]
set -euo pipefail
program=$1 out=$2 here=$(dirname "$0")
export HWLOC_COMPONENTS=-opencl # Or mpirun may hide the GPU's driver.
read -ra launcher <<<"${LAUNCHER:-mpirun --allow-run-as-root --oversubscribe --bind-to none}"

compare() {
    local name=$1 preset=$2 size=$3 settings=()
    [[ ${#chosen[@]} == 0 || " ${chosen[*]} " == *" $name "* ]] || return 0
    for setting in "grid.size=$size" fft.precision=double time.cg_tolerance=1e-9 fft.backend=vkfft 'output.times=[]' "${@:4}"; do
        settings+=(--set "$setting")
    done
    "$program" run "$preset" "${settings[@]}" --overwrite --out "$out/$name-serial" 2>"$out/$name.log"
    "${launcher[@]}" -n 3 "$program" run "$preset" "${settings[@]}" --overwrite --out "$out/$name" --distributed \
        2>>"$out/$name.log"
    # A solve stops at a residual of 1e-9, and adaptive steps pass that on.
    echo -n "$name: "
    "${PYTHON:-/usr/bin/python3}" "$here/alike.py" "$out/$name-serial" "$out/$name" 1e-6
}

chosen=("${@:3}")
mkdir -p "$out"
compare dirk2 spinodal '[40,35]' 'grid.length=[40,35]' time.end=20 time.scheme=dirk2 fft.dealias=two-thirds
compare backward-euler spinodal-3d '[16,14,13]' 'grid.length=[16,14,13]' time.end=5 time.scheme=backward-euler grid.boundary=no-flux
compare waves nonreciprocal '[45,32]' time.end=2 'output.fields=["x * y"]'
compare dendrite pfhub-3 '[40,40]' 'grid.length=[32,32]' time.end=2
compare wetting sessile-drop '[64,40]' time.end=2
compare electrodes pfhub-6a '[50,50]' time.end=1
compare stokes viscous-coarsening '[40,35]' 'grid.length=[40,35]' time.end=10
compare navier-stokes viscous-coarsening '[40,35]' 'grid.length=[40,35]' time.end=5 time.step=0.05 flow.density=1 grid.boundary=no-flux
compare elastic-3d elastic '[16,14,13]' 'grid.length=[16,14,13]' time.end=5
compare elastic-contrast rafting '[40,35]' 'grid.length=[40,35]' time.end=2
compare grains polycrystal '[64,50]' 'grid.length=[64,50]' time.end=2

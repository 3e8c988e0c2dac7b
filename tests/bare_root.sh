#!/usr/bin/env bash
# Tries the last commit in two bare Debian 12 roots under build/: the README's commands and `cmake --install` in one, and
# the package in the other. An ordinary user then runs each, with the sources gone. It needs root and debootstrap.
set -euo pipefail

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
work=$root/build/bare

# Runs the script on standard input in that root. Its mounts and processes end with it.
within() {
    # shellcheck disable=SC2016
    unshare --mount --pid --fork sh -c '
        mount -t proc proc "$0/proc" && mount --rbind /dev "$0/dev" && mount --rbind /sys "$0/sys" &&
        exec chroot "$0" env -i HOME=/root PATH=/usr/local/bin:/usr/sbin:/usr/bin LANG=C.UTF-8 \
            DEBIAN_FRONTEND=noninteractive bash -euc "$1"' "$work/$1" "$(cat)" </dev/null
}

use_as_a_user() {
    within "$1" <<'SCRIPT'
useradd --create-home student
su - student -c 'spinodal run pfhub-1a --set time.end=20 --out results && grep "^20,213\.32" results/energy.csv'
apt-get install -qq --no-install-recommends xvfb xauth >/dev/null
su - student -c 'xvfb-run -a -s "-screen 0 1366x768x24" spinodal droplets --measure 5 --screenshot window.png'
SCRIPT
    cp "$work/$1/home/student/window.png" "$work/$1.png"
}

rm -rf "$work"
mkdir -p "$work"
debootstrap --variant=minbase bookworm "$work/clone" >/dev/null
cp /etc/hosts "$work/clone/etc"
cp -a "$work/clone" "$work/package"

git clone -q "file://$root" "$work/clone/source"
within clone <<'SCRIPT'
cd /source
./dev run run pfhub-1a --set time.end=20 --out /tmp/results
./dev test
./dev package
cmake --install build
cp build/*.deb /
cd / && rm -r /source
SCRIPT
use_as_a_user clone

cp "$work"/clone/*.deb "$work/package"
within package <<<'apt-get update -qq && apt-get install -qq --no-install-recommends /*.deb >/dev/null'
use_as_a_user package
echo "Both work. Their windows are in $work."

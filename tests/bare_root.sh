#!/usr/bin/env bash
# Tries Spinodal in a bare Debian root under build/, where an ordinary user runs a preset and opens the window.
# It needs root and debootstrap.
#
#   bare_root.sh RELEASE archive    the archive that `./dev package` has left in build/
#   bare_root.sh RELEASE deb        its .deb, which suits only the release that it was built on
#   bare_root.sh RELEASE source     the README's two commands on the last commit, and then the .deb built from it
#   bare_root.sh RELEASE conda      the same two commands, on conda-forge's libraries
set -euo pipefail

release=$1 kind=$2
root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
work=$root/build/bare
folder=$work/$release-$kind

# Runs the script on standard input in that root. Its mounts and processes end with it.
within() {
    # shellcheck disable=SC2016
    unshare --mount --pid --fork sh -c '
        mount -t proc proc "$0/proc" && mount --rbind /dev "$0/dev" && mount --rbind /sys "$0/sys" &&
        exec chroot "$0" env -i HOME=/root PATH=/usr/local/bin:/usr/sbin:/usr/bin LANG=C.UTF-8 \
            DEBIAN_FRONTEND=noninteractive bash -euc "$1"' "$folder" "$(cat)" </dev/null
}

if [[ ! -d $work/$release ]]; then
    mkdir -p "$work"
    debootstrap --variant=minbase "$release" "$work/$release.part" >/dev/null
    mv "$work/$release.part" "$work/$release"
fi
rm -rf "$folder"
cp -a "$work/$release" "$folder"
cp -r --parents /etc/hosts /usr/local/share/ca-certificates "$folder"
within <<<'useradd --create-home student && apt-get update -qq'

case $kind in
archive)
    cp "$root"/build/spinodal-*.tar.xz "$folder/tmp"
    within <<'SCRIPT'
apt-get install -qq xz-utils >/dev/null
su - student -c 'mkdir -p "my programs" .local/bin && tar -C "my programs" -xf /tmp/spinodal-*.tar.xz &&
    ln -s ~/"my programs"/spinodal-*/bin/spinodal .local/bin'
SCRIPT
    ;;
deb)
    cp "$root"/build/spinodal_*.deb "$folder/tmp"
    within <<<'apt-get install -qq --no-install-recommends /tmp/*.deb >/dev/null'
    ;;
source)
    git clone -q "file://$root" "$folder/source"
    within <<'SCRIPT'
cd /source
./dev run run pfhub-1a --set time.end=20 --out /tmp/results
./dev test
./dev package deb
apt-get install -qq --no-install-recommends ./build/*.deb >/dev/null
mv /source /root
SCRIPT
    ;;
conda)
    git clone -q "file://$root" "$folder/home/student/source"
    within <<'SCRIPT'
apt-get install -qq --no-install-recommends sudo >/dev/null
echo 'student ALL=(ALL) NOPASSWD: ALL' >/etc/sudoers.d/student
chown -R student /home/student
su - student -c 'cd source && export PIP_CERT=/etc/ssl/certs/ca-certificates.crt SPINODAL_LIBRARIES=conda && ./dev run --version && ./dev test'
ln -s /home/student/source/build/spinodal /usr/local/bin
SCRIPT
    ;;
*) exit 2 ;;
esac

within <<'SCRIPT'
su - student -c 'spinodal run pfhub-1a --set time.end=20 --out results && grep "^20,213\.32" results/energy.csv &&
    spinodal plot results --out energy.png'
apt-get install -qq --no-install-recommends xvfb xauth >/dev/null
su - student -c 'xvfb-run -a -s "-screen 0 1366x768x24" spinodal droplets --measure 5 --screenshot window.png'
SCRIPT
echo "It works. Its chart and its window are in $folder/home/student."

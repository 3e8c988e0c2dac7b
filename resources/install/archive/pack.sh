#!/usr/bin/env bash
# Packs a build with its libraries, Qt's plug-ins, fonts and a CPU driver, into an archive that runs from any folder.
#
#   pack.sh BUILD
set -euo pipefail
shopt -s extglob

build=$1 here=$(dirname "$0")
system=/usr/lib/$(dpkg-architecture -q DEB_HOST_MULTIARCH)
name=$("$build/spinodal" --version | tr ' ' -)-linux-$(uname -m)
top=$build/archive/$name
taken=()

# Copies files of this system into a folder of the archive, and remembers them for their licences.
take() {
    mkdir -p "$top/$1"
    cp -rL "${@:2}" "$top/$1"
    taken+=("${@:2}")
}

# The host's graphics and OpenCL drivers load these too, and may need newer ones than ours.
is_shared_with_drivers() {
    [[ $1 == lib@(stdc++|gcc_s|OpenCL|OpenGL|EGL|GL*|X*|xcb*|xkbcommon*|wayland*|drm|gbm|udev|hwloc|crypto).so* ||
        $1 == lib@(z|z3|zstd|lzma|expat|xml2|ffi|edit|tinfo|bsd|md|fontconfig|freetype).so* ]]
}

rm -rf "$build/archive"
cmake --install "$build" --prefix "$top" --component Unspecified --strip >/dev/null
mkdir -p "$top/libexec/linker" "$top/share/vendors"
mv "$top/bin/spinodal" "$top/libexec"
cp "$here/spinodal" "$top/bin"
cp "$here/start" "$top/libexec"
cp "$here/ld" "$top/libexec/linker"
cp "$here/fonts.conf" "$top/share"
printf '[Paths]\nPrefix = ..\nPlugins = lib/plugins\n' >"$top/libexec/qt.conf"
echo libpocl.so.2 >"$top/share/vendors/pocl.icd"

take lib/plugins "$system"/qt6/plugins/{iconengines,imageformats,platforminputcontexts,xcbglintegrations,wayland-{decoration-client,shell-integration}}
take lib/plugins/platforms "$system"/qt6/plugins/platforms/libq{offscreen,xcb,wayland*}.so
take lib/plugins/wayland-graphics-integration-client "$system"/qt6/plugins/wayland-graphics-integration-client/*wayland-egl.so
take share/fonts /usr/share/fonts/truetype/dejavu/DejaVuSans{,-Bold,Mono}.ttf /usr/share/fonts/opentype/stix/STIXGeneral-*
# PoCL finds its files from where its library lies.
take lib/own "$system/libpocl.so.2" "$system/pocl"
take share /usr/share/pocl
take libexec /usr/bin/ld.bfd
# NVIDIA's drivers open these by name, for a window and for shared textures.
for library in libGL.so.1 libxcb-{dri3,present}.so.0; do take "lib/spare/$library" "$system/$library"; done

while read -r library; do
    case ${library##*/} in
    lib@(c|m|dl|rt|pthread|resolv|pocl).so*) ;;
    *) if is_shared_with_drivers "${library##*/}"; then take "lib/spare/${library##*/}" "$library"; else take lib/own "$library"; fi ;;
    esac
done < <(find "$top/lib" "$top"/libexec/{spinodal,ld.bfd} -type f -exec ldd {} + | awk '$3 ~ /^\/(usr\/)?lib/ { print $3 }' | sort -u)

# A program's RPATH serves all that it loads, unless a library has a path of its own.
find "$top/lib" -type f -exec patchelf --remove-rpath {} +
# shellcheck disable=SC2016
patchelf --force-rpath --set-rpath '$ORIGIN/../lib/own' "$top"/libexec/{spinodal,ld.bfd}

take lib/glibc "$system"/lib{c.so.6,m.so.6,dl.so.2,rt.so.1,pthread.so.0,resolv.so.2,util.so.1}
cp -L /usr/bin/ld.so "$top/libexec"
getconf GNU_LIBC_VERSION >"$top/lib/glibc/version"

mkdir "$top/share/doc/spinodal/licences"
# A package may list its files under /lib or under /usr/lib.
mapfile -t files < <(find -L "${taken[@]}" -type f -exec realpath {} + | sed 's|^/usr||; s|^|*|')
for package in $(dpkg -S "${files[@]}" | grep -v '^diversion' | cut -d: -f1 | sort -u); do
    cp "/usr/share/doc/$package/copyright" "$top/share/doc/spinodal/licences/$package"
    dpkg-query -W -f '${source:Package} ${source:Version}\n' "$package"
done | sort -u >"$top/share/doc/spinodal/debian-sources"
cp -rL /usr/share/common-licenses "$top/share/doc/spinodal/licences"

tar -C "$build/archive" --owner=0 --group=0 -c "$name" | xz -T0 -2 >"$build/$name.tar.xz"
echo "$build/$name.tar.xz"

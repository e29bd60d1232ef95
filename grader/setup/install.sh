#!/usr/bin/env bash
# Installs gpulab, removes it, or packs its sources. The Makefile runs it from the checkout's root.
# usage: install.sh install|uninstall|dist BUILD_DIRECTORY [PREFIX]
#
# An installation is laid out as a built checkout is, in PREFIX/lib/gpulab, so that gpulab finds its
# files in one way and can package the course from either.
set -euo pipefail
umask 022

declare -r action=$1 build=$2 asked=${3:-/usr/local}
declare -r prefix=${DESTDIR:-}${asked/#\~/"${HOME:-}"}
declare -r home=$prefix/lib/gpulab mark=build/settings/installed
declare -r program=$prefix/bin/gpulab manual=$prefix/share/man/man1/gpulab.1
declare -r link=../lib/gpulab/build/bin/gpulab

stop() {
    echo "$*" >&2
    exit 1
}

# Lists the sources, each ended by a NUL. Stray files, such as a class's grades, are left out.
list_sources() {
    local file
    if [[ -e .git ]] && git rev-parse >/dev/null 2>&1; then
        git ls-files -z
        git ls-files -z --others --exclude-standard grader labs solutions
    else
        find Makefile README.md LICENSE CHANGELOG.md environment.yml .ci .clang* .devcontainer \
            .git{attributes,ignore} grader labs solutions docs slides -type f -print0 2>/dev/null || true
    fi | sort -zu | while IFS= read -rd '' file; do
        [[ ${SOLUTIONS:-yes} == no && $file == solutions/* ]] || [[ ! -e $file ]] ||
            printf '%s\0' "$file"
    done
}

# Compilers that make downloaded go along, since the checkout may be deleted. Their settings become
# relative to the installation's build directory.
copy_downloaded_compilers() {
    local -r target=$1 source=$(realpath "$build")
    local name path
    for name in nvcc real-nvcc cxx real-cxx cc cuda-include; do
        if [[ -L $build/settings/$name ]]; then path=$build/settings/$name; else path=$(<"$build/settings/$name"); fi
        [[ $path != */* ]] || path=$(realpath -m "$path")
        [[ $path == "$source"/* ]] || continue
        path=${path#"$source"/}
        [[ -e $target/${path%%/*} ]] || cp -a --no-preserve=ownership "$source/${path%%/*}" "$target"
        if [[ $name == cuda-include ]]; then
            ln -sfn "../$path" "$target/settings/$name"
        else
            echo "./$path" >"$target/settings/$name"
        fi
    done
}

stage() {
    local -r directory=$1
    mkdir -p "$directory"/build/{bin,lib}
    list_sources | tar --null -T - -cf - | tar -C "$directory" --no-same-owner -xf -
    cp -R "$build"/{editor,include,libexec,settings} "$directory/build"
    cp "$build/bin/gpulab" "$directory/build/bin"
    cp "$build"/lib/*.so "$directory/build/lib"
    echo .. >"$directory/build/settings/checkout"
    : >"$directory/$mark"
    copy_downloaded_compilers "$directory/build"
    chmod -R u+w,a+rX,go-w "$directory"
}

remove_home() {
    [[ -e $home ]] || return 0
    chmod -R u+w "$home"
    rm -rf "$home"
}

check_ownership() {
    [[ ! -e $home || -e $home/$mark ]] || stop "$home is not an installation of gpulab, so it is left alone."
    [[ ! $home -ef . ]] || stop "Run this from a checkout, not from the installation."
}

install_all() {
    check_ownership
    [[ ! -e $program || $(readlink "$program") == "$link" ]] || stop "$program is some other program."
    if ! mkdir -p "$prefix"/{bin,lib,share/man/man1} || [[ ! -w $prefix/lib ]]; then
        stop "Cannot write to $prefix. Use sudo, or choose a directory with PREFIX=."
    fi
    staging=$(mktemp -d "$home.XXXXXX")
    trap 'rm -rf "$staging"' EXIT
    stage "$staging"
    remove_home
    mv "$staging" "$home"
    ln -sfn "$link" "$program"
    "$build/bin/gpulab" --manual >"$manual"
    echo "Installed $program. Next: gpulab init DIR"
    [[ -n ${DESTDIR:-} || $(command -v gpulab) -ef $program ]] || echo "Put $prefix/bin on your PATH first."
}

uninstall_all() {
    check_ownership
    [[ -e $home ]] || stop "gpulab is not installed in $prefix. Give the PREFIX that it was installed with."
    [[ $(readlink "$program") != "$link" ]] || rm "$program"
    rm -f "$manual"
    remove_home
    echo "Removed gpulab from $prefix. Workspaces and ~/.cache/gpulab are left as they are."
}

pack_sources() {
    local -r name=gpulab-$(sed -n 's/^#define GPULAB_VERSION "\(.*\)"/\1/p' grader/base/version.h)
    mkdir -p "$build"
    list_sources | tar --null -T - --transform "s|^|$name/|S" --owner=0 --group=0 --numeric-owner \
        --mode=a+rX,go-w -czf "$build/$name.tar.gz"
    echo "Wrote $build/$name.tar.gz"
}

case $action in
install) install_all ;;
uninstall) uninstall_all ;;
dist) pack_sources ;;
*) stop "usage: install.sh install|uninstall|dist BUILD_DIRECTORY [PREFIX]" ;;
esac

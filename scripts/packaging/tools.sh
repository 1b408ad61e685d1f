# shellcheck shell=bash disable=SC2034,SC2154 # It shares its variables with scripts/release.
# Sourced from the root of the checkout by scripts/release. It finds the tools, and installs those
# that are missing.

# conda_environment NAME SUBDIR PACKAGE... prints a folder in the cache that holds the packages.
conda_environment() {
    local folder=${XDG_CACHE_HOME:-$HOME/.cache}/tilelore/$1
    if [[ $(cat "$folder/packages" 2>/dev/null) != "${*:3}" ]]; then
        command -v micromamba >/dev/null || fail "installing ${*:3} needs micromamba on the PATH"
        echo "Installing ${*:3} for $2" >&2
        rm -rf "$folder"
        micromamba create --quiet --yes --no-pyc --prefix "$folder" --platform "$2" \
            --override-channels --channel conda-forge "${@:3}" >&2
        echo "${*:3}" >"$folder/packages"
    fi
    echo "$folder"
}

find_tools() {
    scripts/needs release web
    scripts/npm-tools
    local zig=zig=0.14.1 zig_folder
    zig_folder=$(conda_environment zig linux-64 $zig)
    PATH=$zig_folder/bin:$PATH:$(llvm-config --bindir)
    # ccache sees only the script that runs zig. In depend mode, a miss runs no preprocessor.
    export CCACHE_COMPILERCHECK=string:$zig CCACHE_DEPEND=1 CCACHE_BASEDIR=$PWD

    python=$(bindings/python/get-python test)
    windows_python=$(conda_environment python-windows win-64 python=3.11 numpy)

    # shellcheck source=bindings/csharp/tools.sh
    source bindings/csharp/tools.sh
    find_dotnet || fail "this needs the .NET 8 SDK, or micromamba to install it"

    local godot=${GODOT:-$(bindings/godot/get-godot)/godot}
    godot_include=$build/godot
    if [[ ! -f $godot_include/gdextension_interface.h ]]; then
        mkdir -p "$godot_include"
        (cd "$godot_include" && "$godot" --headless --dump-gdextension-interface >/dev/null)
    fi
}
